"""One adapter subprocess. Whatever it does, each call returns in time and `stop` leaves nothing running."""

import contextlib
import os
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from subprocess import PIPE
from typing import IO, cast

from mockserver.processes import Child

MAX_LINE_BYTES = 32 * 2**20
_STDERR_TAIL_BYTES = 4000
_POLL_SECONDS = 0.2
EXIT_GRACE_SECONDS = 2.0


@dataclass(frozen=True)
class AdapterCommand:
    argv: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)


class AdapterFault(Exception):
    """The adapter is missing, crashed, hung or spoke nonsense."""

    def __init__(self, problem: str, stderr: str = "") -> None:
        super().__init__(problem)
        self.stderr = stderr


class AdapterProcess:
    def __init__(self, command: AdapterCommand) -> None:
        try:
            self._process = Child(command.argv, command.env, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        except OSError as error:
            raise AdapterFault(f"cannot start {command.argv[0]}: {error.strerror}") from error
        pipes = (self._process.stdin, self._process.stdout, self._process.stderr)
        stdin, stdout, stderr = cast("tuple[IO[bytes], ...]", pipes)
        self._to_send: SimpleQueue[bytes | None] = SimpleQueue()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._stderr_tail: deque[int] = deque(maxlen=_STDERR_TAIL_BYTES)
        # Pipes block, and a broken adapter may never read or write: only these threads touch them.
        threading.Thread(target=self._converse, args=(stdin, stdout), daemon=True).start()
        self._stderr_reader = threading.Thread(target=self._keep_stderr, args=(stderr,), daemon=True)
        self._stderr_reader.start()

    def _converse(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stdout:
            with stdin:
                while (outgoing := self._to_send.get()) is not None:
                    stdin.write(outgoing)
                    stdin.flush()
                    while (line := stdout.readline(MAX_LINE_BYTES)).isspace():
                        pass
                    self._lines.put(line)
            while stdout.read(2**16):  # it may print as it exits; a closed pipe would crash it
                pass
        self._lines.put(b"")

    def _keep_stderr(self, stderr: IO[bytes]) -> None:
        with stderr:
            while data := os.read(stderr.fileno(), 2**16):
                self._stderr_tail.extend(data[-_STDERR_TAIL_BYTES:])

    def exchange(self, outgoing: bytes, awaited: str, timeout: float) -> bytes:
        """Send `outgoing` and return the next line, which is described to the user as `awaited`."""
        self._to_send.put(outgoing)
        line = self._next_line(time.monotonic() + timeout)
        if line is None:
            raise self.fault(f"sent no {awaited} within {timeout:g} s (does it flush after each line?)")
        if not line:
            code = self._process.status_within(EXIT_GRACE_SECONDS)
            ending = "closed its stdout" if code is None else f"exited with code {code}"
            raise self.fault(f"{ending} before its {awaited}")
        if len(line) == MAX_LINE_BYTES:
            raise self.fault(f"sent a line over the limit of {MAX_LINE_BYTES // 2**20} MiB")
        return line

    def _next_line(self, deadline: float) -> bytes | None:
        """Empty if the adapter has ended, None at the deadline."""
        while (remaining := deadline - time.monotonic()) > 0:
            # Polled, since a child that outlives the adapter keeps the pipe open.
            exited = self._process.poll() is not None
            try:
                return self._lines.get(timeout=min(remaining, _POLL_SECONDS))
            except Empty:
                if exited:
                    return b""
        return None

    def fault(self, problem: str) -> AdapterFault:
        """End the adapter, and describe what it did together with the last of its stderr."""
        self.stop(grace=0)
        return AdapterFault(f"the adapter {problem}", bytes(self._stderr_tail).decode(errors="replace"))

    def stop(self, grace: float = EXIT_GRACE_SECONDS) -> bool:
        """Close its stdin, then end it and its children. Returns whether it had exited by itself."""
        self._to_send.put(None)
        exited = self._process.status_within(grace) is not None
        self._process.stop()
        self._stderr_reader.join(_POLL_SECONDS)
        return exited
