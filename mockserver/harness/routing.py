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
        url = urlsplit(request.url or "")
        if is_left_alone(request.url or "", leave_alone):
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


def is_left_alone(url: str, leave_alone: Collection[str]) -> bool:
    """`leave_alone` has host names or URLs, each with or without a port."""
    host, port = _address(url)
    port = port or (443 if url.startswith("https:") else 80)
    return any(_address(each) in ((host, port), (host, None)) for each in leave_alone)


def hosts_in(leave_alone: Collection[str]) -> set[str]:
    return {_address(each)[0] for each in leave_alone}


def variables_left_alone(getenv: Getenv, leave_alone: Collection[str]) -> dict[str, str]:
    """The real URL and key for each host that is left alone, for a client that reads them from there."""
    variables: dict[str, str] = {}
    for account in (account for vendor in VENDORS for account in vendor.accounts):
        url = next(filter(None, map(getenv, account.url_variables)), account.default_url)
        if url and is_left_alone(url, leave_alone):
            variables |= {name: getenv(name) or url for name in account.url_variables}
            variables |= {name: key for name in account.key_variables if (key := getenv(name))}
    return variables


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


def _address(host_or_url: str) -> tuple[str, int | None]:
    try:
        url = urlsplit(host_or_url if "://" in host_or_url else f"//{host_or_url}")
        return (url.hostname or "").removesuffix("."), url.port
    except ValueError:  # An IPv6 address may come without its brackets.
        return host_or_url, None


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
