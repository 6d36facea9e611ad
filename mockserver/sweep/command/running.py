"""Runs a command, whole, once for each rerun that the judge asks for."""

import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import urlsplit

from mockserver.apis import VENDORS
from mockserver.core.exchange import Answer, Ending, Request, Responder
from mockserver.in_process import MockServer, Source
from mockserver.processes import Child, tail
from mockserver.sweep.command import VARIABLE
from mockserver.sweep.command.folder import Folder
from mockserver.sweep.command.hooks import NODE_TIMEOUT, Hooks
from mockserver.sweep.command.observing import Ended, observe
from mockserver.sweep.command.outgoing import PRELOADS, Outgoing
from mockserver.sweep.command.output import errors_in, plain
from mockserver.sweep.observations import Observation
from mockserver.sweep.traffic import Traffic

_PRELOAD = PRELOADS / "index.cjs"
_KEPT_BYTES = 1 << 20
_POLL_SECONDS = 0.05
_LONGEST_WAIT = 60
_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")


class Command:
    """`source` gives the script afresh for each run. `address` is where the command's processes reach us."""

    def __init__(
        self, words: list[str], server: MockServer, source: Callable[[], Source], address: dict[str, object]
    ) -> None:
        self.words = words
        self.hooks = Hooks(lambda _: None)  # of the present run
        self.is_rerun = False
        self.skips_sleeps = False  # whether Node's timers are fired early after a changed reply
        self.folder = Folder()
        self._server = server
        self._source = source
        self._address = address
        self._usual_errors: set[str] = set()
        self._first: dict[str, Traffic] = {}
        self.watch(server)

    def watch(self, server: MockServer) -> None:
        """Puts the server's model requests to the present run."""
        server.mounts.respond = self._at_server  # type: ignore[method-assign]

    def _at_server(self, responder: Responder, request: Request) -> Answer | Awaitable[Answer]:
        return self.hooks.at_server(responder, request)

    def first_run(self) -> tuple[Ended, dict[str, Traffic]]:
        """Runs it as it stands. Gives the traffic of each test that called a model. Raises OSError."""
        traffic: dict[str, Traffic] = defaultdict(Traffic)
        self.hooks = Hooks(traffic.__getitem__)
        ended = self._run(lambda _: False, {})
        self._usual_errors = {error.summary for error in errors_in(ended.text)}
        self.folder.keep()
        self.is_rerun = True
        self._first = {test: each for test, each in sorted(traffic.items()) if each.exchanges}
        return ended, self._first

    def rerun(self, test: str, traffic: Traffic, seconds: float) -> Observation:
        def is_over(elapsed: float) -> bool:
            late = elapsed > seconds + _declared_wait(traffic)
            return late or traffic.is_endless or traffic.stalled is not None

        # The others get their usual replies, even if the judged test leaves its own unused in a shared mock.
        others = {name: Traffic(each.exchanges) for name, each in self._first.items()}
        self.hooks = Hooks((others | {test: traffic}).get, test)
        try:
            with Outgoing() as outgoing:
                ended = self._run(is_over, outgoing.variables(os.environ))
                seen = observe(ended, traffic, self.hooks, self._usual_errors)
                outgoing.add_to(seen)
        finally:
            files = self.folder.restore()
        seen.effects += files
        return seen

    def _run(self, is_over: Callable[[float], bool], variables: dict[str, str]) -> Ended:
        source = self._source()
        self._server.load(source)
        environment = self._environment(has_script=source is not None) | variables
        # These are files, since a child that the command leaves behind would hold a pipe open.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            started = time.monotonic()
            child = Child(self.words, environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
            try:
                while (status := child.status_within(_POLL_SECONDS)) is None:
                    if is_over(time.monotonic() - started):
                        break
            finally:
                child.stop()  # What it leaves behind would take the next run's replies.
            out, err = (plain(tail(each, _KEPT_BYTES)) for each in (stdout, stderr))
            return Ended(status, out, err, time.monotonic() - started, time.monotonic())

    def _environment(self, *, has_script: bool) -> dict[str, str]:
        pointers = self._server.environment
        routes = (route.pattern for vendor in VENDORS for route in vendor.routes if route.reader)
        proxies = (urlsplit(url) for name, url in os.environ.items() if name.upper() in _PROXY_VARIABLES)
        settings = {
            **self._address,
            "folder": str(Path.cwd()),
            "isRerun": self.is_rerun,
            "skipsSleeps": self.skips_sleeps,
            "hasScript": has_script,
            "routes": "|".join(routes),
            "patience": NODE_TIMEOUT - 1,
            "proxyPorts": [each.port for each in proxies],
            # With no script, a Node test's own mock expects the URL that the app would name.
            "restored": {} if has_script else pointers,
        }
        usual = {f"{VARIABLE}_{name}": os.environ[name] for name in pointers if name in os.environ}
        preload = f"--require {json.dumps(str(_PRELOAD), ensure_ascii=False)}"
        options = f"{preload} {os.environ.get('NODE_OPTIONS', '')}".strip()
        return (
            pointers
            | ({} if has_script else usual)
            | {VARIABLE: json.dumps(settings), "NODE_OPTIONS": options}
        )


def _declared_wait(traffic: Traffic) -> float:
    """Under a stall, a client that says when it will give up is given that long."""
    first = traffic.first_changed
    if first and first.reply and first.reply.ending is Ending.HANG:
        return min(first.timeout or 0, _LONGEST_WAIT)
    return 0


class CommandTest:
    """One test of a command, or the whole of a command that has no tests that we can tell apart."""

    def __init__(self, command: Command, test: str) -> None:
        self.name = test or Path(command.words[0]).name
        self._command = command
        self._test = test

    def run(self, traffic: Traffic, seconds: float) -> Observation:
        return self._command.rerun(self._test, traffic, seconds)
