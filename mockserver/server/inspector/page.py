"""The page as one response, with a policy under which it can load nothing and run only its own script."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse

_STYLES = ("layout.css", "detail.css")
# One module when joined; each file uses only names from those before it.
_SCRIPTS = (
    "dom.js",
    "widgets.js",
    "conversation.js",
    "timeline.js",
    "detail.js",
    "list.js",
    "feed.js",
    "address.js",
    "app.js",
)


def asset(name: str) -> str:
    return (files("mockserver.server.inspector") / "assets" / name).read_text(encoding="utf-8")


def _allowed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


@cache
def _page() -> tuple[str, dict[str, str]]:
    style, script = ("\n".join(map(asset, names)) for names in (_STYLES, _SCRIPTS))
    html = asset("page.html").replace("/* styles */", style).replace("/* scripts */", script)
    policy = (
        f"default-src 'none'; script-src {_allowed(script)}; style-src {_allowed(style)}; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    )
    return html, {
        "content-security-policy": policy,
        "referrer-policy": "no-referrer",
        "cache-control": "no-store",
    }


async def show_page(request: Request) -> HTMLResponse:
    html, headers = _page()
    return HTMLResponse(html, headers=headers)
