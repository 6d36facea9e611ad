"""Starts child processes, and ends them together with whatever they started."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

Stream = IO[bytes] | int | None


class Child(subprocess.Popen[bytes]):
    """A program, run with `environment` added to ours. Raises OSError if it cannot be started.

    It leads a process group of its own, so that `stop` reaches its children. One in the `foreground`
    stays in our group, where it can read the terminal and hear Ctrl-C.
    """

    def __init__(
        self,
        words: Sequence[str],
        environment: Mapping[str, str],
        *,
        stdin: Stream = None,
        stdout: Stream = None,
        stderr: Stream = None,
        foreground: bool = False,
    ) -> None:
        variables = {**os.environ, **environment}
        # `which` finds npm.cmd on Windows, which Popen alone would not.
        program = shutil.which(words[0], path=variables.get("PATH")) or words[0]
        self._foreground = foreground
        self._kill_once = threading.Lock()
        super().__init__(
            [program, *words[1:]],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            env=variables,
            start_new_session=not foreground,
        )

    def status_within(self, seconds: float | None) -> int | None:
        """Waits for its exit status. None means that it is still running."""
        with suppress(subprocess.TimeoutExpired):
            self.wait(seconds)
        return self.returncode

    def stop(self, grace: float | None = 0) -> None:
        """Asks it to end and waits `grace` seconds (None: without limit), then kills all that is left."""
        try:
            if grace != 0:
                self.terminate()  # A wrapper such as `docker run` can then end what it started.
                self.status_within(grace)
        finally:
            # A second kill could hit another group that has since been given the same id.
            if self._kill_once.acquire(blocking=False):
                self._kill_all()
            self.wait()

    def _kill_all(self) -> None:
        if self._foreground:
            self.kill()
        elif sys.platform == "win32":
            if self.poll() is None:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)


def tail(output: IO[bytes], size: int) -> str:
    """The last `size` bytes of a file that a child wrote to, as text."""
    output.seek(max(0, output.seek(0, os.SEEK_END) - size))
    return output.read().decode(errors="replace")
