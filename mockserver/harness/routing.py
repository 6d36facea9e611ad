"""Which of a test's requests are for a model, and so go to its mount."""

import enum
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from mockserver.apis import VENDORS, dialect_at
from mockserver.core.exchange import Request
from mockserver.server.app import is_loopback
from mockserver.server.environment import Getenv
from mockserver.server.mounts import PREFIX

_FIRST_EPHEMERAL_PORT = 32768
_LISTENING = "0A"


class Destination(enum.Enum):
    MOUNT = "mount"
    DISCARD = "discard"  # telemetry, which is answered with an empty success
    ELSEWHERE = "elsewhere"


class Router:
    """`pid` is the process that runs the tests, and `configured` the base URLs in its real environment."""

    def __init__(self, pid: int | None = None, configured: Collection[str] = ()) -> None:
        self._pid = pid or os.getpid()
        self._configured = {url.partition("://")[2].partition("/")[0] for url in configured}

    def destination(self, request: Request, leave_alone: Collection[str] = ()) -> Destination:
        """`leave_alone` has host names, each with or without a port."""
        url = urlsplit(request.url or "")
        if request.host in leave_alone or url.netloc in leave_alone:
            return Destination.ELSEWHERE
        known_host = serves_models(request.host) or dialect_at(request.netloc) is not None
        if not known_host and not any(vendor.recognises(request) for vendor in VENDORS):
            return Destination.ELSEWHERE
        if _is_local(request.host) and not self._is_model_server(url):
            return Destination.ELSEWHERE
        return Destination.DISCARD if is_telemetry(request) else Destination.MOUNT

    def _is_model_server(self, url: SplitResult) -> bool:
        """A server on this machine may be the app itself, another mock, or a model's server or gateway.

        What the tests started is theirs. Where that cannot be seen, a port that the system chose is the sign.
        """
        port = url.port or (443 if url.scheme == "https" else 80)
        listeners = _listeners(port)
        if listeners and not listeners.isdisjoint(_open_files(self._pid)):
            return False
        if listeners == set():
            return True
        if url.path.startswith(PREFIX):
            return False
        return url.netloc in self._configured or port < _FIRST_EPHEMERAL_PORT


def is_telemetry(request: Request) -> bool:
    return any(vendor.is_telemetry(request) for vendor in VENDORS)


def configured_urls(getenv: Getenv) -> list[str]:
    names = (name for each in VENDORS for name in each.base_url_variables + each.optional_url_variables)
    return [url for name in names if (url := getenv(name))]


def serves_models(host: str) -> bool:
    """Whether this is a model vendor's real host."""
    name = host.lower().removesuffix(".")
    return any(
        vendor.dialect_at(name) or re.fullmatch(vendor.other_hosts, name) for vendor in VENDORS if name
    )


def _is_local(host: str) -> bool:
    return is_loopback(host) or host == "0.0.0.0"


def _listeners(port: int) -> set[str] | None:
    """The sockets that listen on a port, as /proc names them. None where there is no /proc."""
    tables = [table for table in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if table.exists()]
    if not tables:
        return None
    address = f":{port:04X}"
    lines = (line for table in tables for line in table.read_text(encoding="ascii").splitlines())
    rows = (line.split() for line in lines if address in line)
    return {f"socket:[{row[9]}]" for row in rows if row[1].endswith(address) and row[3] == _LISTENING}


def _open_files(pid: int) -> Iterator[str]:
    """Of a process and all its descendants. Any of them may end meanwhile."""
    process = Path(f"/proc/{pid}")
    with suppress(OSError):
        for descriptor in (process / "fd").iterdir():
            with suppress(OSError):
                yield str(descriptor.readlink())
        for children in process.glob("task/*/children"):
            for child in children.read_text(encoding="ascii").split():
                yield from _open_files(int(child))
