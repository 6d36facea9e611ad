"""The gateway under test: where it listens, and its process if it is ours to start."""

import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO
from urllib.parse import urlsplit

from conformance.errors import NothingMeasured
from conformance.gateway.secrets import secrets_of
from conformance.reports.explanation import stderr_lines
from conformance.runner.adapter import OFFLINE
from mockserver.processes import Child, tail
from mockserver.redaction import redact

_LOOPBACK = "127.0.0.1"
_EXIT_GRACE_SECONDS = 5
_OUTPUT_TAIL_BYTES = 4000


@dataclass(frozen=True)
class Gateway:
    """`command` is empty if it is already running. An `upstream_port` of 0 means any free one."""

    url: str
    key: str = field(repr=False)
    model: str
    command: Sequence[str] = field(repr=False)
    upstream_port: int
    start_timeout: float

    @property
    def secrets(self) -> list[str]:
        return secrets_of(self.key, self.command)


@contextmanager
def serving(gateway: Gateway, upstream: str) -> Iterator[Gateway]:
    """Gives the gateway, with its real URL, once it listens. Ends what it started, children included."""
    if not gateway.command:
        if not _listens(gateway.url):
            raise NothingMeasured(f"nothing listens at {gateway.url}")
        yield gateway
        return
    port = str(_free_port() if "{port}" in gateway.url else _address(gateway.url)[1])
    gateway = replace(gateway, url=gateway.url.replace("{port}", port))
    if _listens(gateway.url):
        raise NothingMeasured(f"something already listens at {gateway.url}; to judge that, give no command")
    with tempfile.TemporaryFile() as output:
        process = _start(gateway.command, port, upstream, output)
        try:
            _wait_until_listening(gateway, process)
            yield gateway
        except NothingMeasured as error:
            # Twice as much is read, so that no key is cut in two before it is recognised.
            said = redact(tail(output, 2 * _OUTPUT_TAIL_BYTES), *gateway.secrets)[-_OUTPUT_TAIL_BYTES:]
            raise NothingMeasured("\n".join([str(error), *stderr_lines(said)])) from error
        finally:
            process.stop(_EXIT_GRACE_SECONDS)


def _start(command: Sequence[str], port: str, upstream: str, output: IO[bytes]) -> Child:
    program, *rest = (word.replace("{port}", port).replace("{upstream}", upstream) for word in command)
    pointers = {"HOST": _LOOPBACK, "PORT": port, "OPENAI_BASE_URL": upstream, "OPENAI_API_BASE": upstream}
    try:
        return Child(
            [program, *rest], {**OFFLINE, **pointers}, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    except OSError as error:
        raise NothingMeasured(f"cannot start {program}: {error.strerror}") from error


def _wait_until_listening(gateway: Gateway, process: Child) -> None:
    deadline = time.monotonic() + gateway.start_timeout
    while not _listens(gateway.url):
        if process.poll() is not None:
            raise NothingMeasured(f"the gateway exited with code {process.returncode} before it listened")
        if time.monotonic() > deadline:
            raise NothingMeasured(
                f"the gateway did not listen at {gateway.url} within {gateway.start_timeout:g} s. "
                "Give it the port with {port} or $PORT, or say where it listens with --url"
            )
        time.sleep(0.05)


def _free_port() -> int:
    with socket.create_server((_LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def _address(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or _LOOPBACK, parts.port or 80


def _listens(url: str) -> bool:
    try:
        socket.create_connection(_address(url), timeout=1).close()
    except OSError:
        return False
    return True
