"""One self-contained HTML page for one or several implementations. Its script draws only what is on view."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from conformance.reports.page_data import page_data
from conformance.results import Results

_PAGE = Path(__file__).parent / "page"
# One module when joined; each file uses only names from those before it.
_SCRIPTS = ("dom", "results", "address", "filters", "overview", "cases", "exchange", "detail", "app")


def html_page(runs: Sequence[Results]) -> str:
    environment = Environment(loader=FileSystemLoader(_PAGE), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = "\n".join((_PAGE / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    return environment.get_template("report.html").render(
        data=page_data(runs),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=(_PAGE / "report.css").read_text(encoding="utf-8"),
    )
