"""An app that a test starts as a child process. It is observed as a command is."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from unittest.mock import patch

from mockserver.sweep.command.observing import observed
from mockserver.sweep.command.outgoing import Outgoing
from mockserver.sweep.observations import Observation
from mockserver.sweep.places import Line


class Children:
    def __init__(self) -> None:
        self.awaited = 0  # how many the test is waiting for now
        self.asked = False  # whether one of them has made a model request
        self._ended: list[tuple[str, Observation]] = []
        self._sent = Observation()

    @contextmanager
    def watching(self) -> Iterator[None]:
        start: Callable[..., None] = subprocess.Popen.__init__
        communicate = subprocess.Popen.communicate

        @wraps(start)
        def started(child: subprocess.Popen[Any], *args: Any, env: Any = None, **kwargs: Any) -> None:
            usual = os.environ if env is None else env
            start(child, *args, env={**usual, **outgoing.variables(usual)}, **kwargs)

        def watched(child: subprocess.Popen[Any], *args: Any, **kwargs: Any) -> Any:
            self.awaited += 1
            try:
                output = communicate(child, *args, **kwargs)
            finally:
                self.awaited -= 1
            if self.asked:
                texts = (
                    each.decode(errors="replace") if isinstance(each, bytes) else each or ""
                    for each in output
                )
                self._ended.append((str(child.args), observed(child.returncode, *texts)))
            return output

        with Outgoing() as outgoing, patch.multiple(subprocess.Popen, __init__=started, communicate=watched):
            yield
            if self.asked:
                outgoing.add_to(self._sent)

    def add_to(self, seen: Observation) -> None:
        seen.effects += self._sent.effects
        seen.unseen = seen.unseen or self._sent.unseen
        for command, child in self._ended:
            seen.output += child.output
            seen.warnings += child.warnings
            seen.raised = seen.raised or child.raised
            seen.lines.add(Line(command, 0))  # Another command is another path through the code.
