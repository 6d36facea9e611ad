"""Who may use the server: no web page from elsewhere, and off loopback only the token's holder."""

import hmac
import ipaddress
from urllib.parse import parse_qs, urlsplit

from mockserver.server.asgi import Scope
from mockserver.wire.errors import mock_error
from mockserver.wire.exchange import Answer, Headers


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _names_loopback(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False


def guard_admin(scope: Scope, token: str | None) -> Answer | None:
    """Without a token, a foreign Host means that a web page has pointed its own name at this machine."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    host, origin = headers.get("host", ""), headers.get("origin")
    if origin is not None and origin.partition("://")[2] != host:
        return _foreign("Origin")
    if token is None:
        return None if _names_loopback(f"//{host}") else _foreign("Host")
    offered = parse_qs(scope["query_string"].decode("latin-1")).get("token", [])
    offered.append(headers.get("authorization", "").removeprefix("Bearer "))
    if any(hmac.compare_digest(each.encode(), token.encode()) for each in offered):
        return None
    message = "/_mock/ needs the server's token, as 'Authorization: Bearer TOKEN' or '?token=TOKEN'."
    return mock_error(401, "mock_token_required", message)


def guard_browser(method: str, headers: dict[bytes, bytes]) -> Answer | Headers:
    """For a request with an Origin: its whole answer, or the headers that let a local page read the reply."""
    origin = headers[b"origin"]
    if not _names_loopback(origin.decode("latin-1")):
        shown = origin.decode("latin-1")[:200]
        message = (
            f"The mock refuses a request with the Origin {shown!r}. Only pages on localhost may call it."
        )
        return mock_error(403, "mock_forbidden", message, field="Origin")
    allowed = [(b"access-control-allow-origin", origin), (b"access-control-expose-headers", b"*")]
    if method != "OPTIONS":
        return allowed
    asked = (b"access-control-allow-headers", headers.get(b"access-control-request-headers", b"*"))
    return Answer(200, [*allowed, asked, (b"access-control-allow-methods", b"*")], [])


def _foreign(header: str) -> Answer:
    return mock_error(403, "mock_forbidden", f"The mock refuses a request with a foreign {header} header.")
