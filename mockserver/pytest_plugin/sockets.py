"""Sends a connection of the `websockets` package, which the SDKs use, to the mock and not to a vendor."""

from collections.abc import Callable
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from mockserver.core.exchange import URL_HEADER, Request
from mockserver.server.environment import path_naming


class SocketRedirect:
    """`root_for` is shown each handshake, and gives the URL of the mount that takes it, or None.

    Each of the package's clients parses its URL before it chooses a proxy or looks a name up.
    """

    def __init__(self, root_for: Callable[[Request], str | None]) -> None:
        self._parsed_url = _class_of_parsed_urls()
        if self._parsed_url is None:
            return
        self._original = self._parsed_url.__init__

        def redirected(url: Any, *args: Any, **options: Any) -> None:
            self._original(url, *args, **options)
            port = "" if url.port in (80, 443) else f":{url.port}"
            named = f"{'https' if url.secure else 'http'}://{url.host}{port}{url.path}"
            if root := root_for(Request("GET", url.path, "", [(URL_HEADER.encode(), named.encode())], b"")):
                mount = urlsplit(root + path_naming(named))
                url.secure, url.host, url.port, url.path = False, mount.hostname, mount.port, mount.path

        self._parsed_url.__init__ = redirected

    def remove(self) -> None:
        if self._parsed_url:
            self._parsed_url.__init__ = self._original


def _class_of_parsed_urls() -> Any:
    """None if the package is missing, or too old to have this form. Its look-ups are then refused."""
    try:
        found = import_module("websockets.uri").WebSocketURI
        return found if "path" in found.__dataclass_fields__ else None
    except (ImportError, AttributeError):
        return None
