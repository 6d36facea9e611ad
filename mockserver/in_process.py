"""The mock inside a Python program: a server on its own thread, for sync and async code alike."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol, TypeVar, runtime_checkable

from mockserver.core.exchange import Answer, Request, Responder
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import Script, load_script
from mockserver.server import mounts
from mockserver.server.app import App
from mockserver.server.entry import Entry
from mockserver.server.running import Server, listen, origin_of

DUMMY_KEY = "sk-chat-mock"


@runtime_checkable
class Answering(Protocol):
    """A user's own responder, such as a wrapper around a Replay. It need not derive from Responder."""

    def respond(self, request: Request) -> Answer | Awaitable[Answer]: ...

    def unused(self) -> list[str]: ...


class _OwnResponder(Responder):
    def __init__(self, own: Answering) -> None:
        self._own = own

    def respond(self, request: Request) -> Answer | Awaitable[Answer]:
        return self._own.respond(request)

    def unused(self) -> list[str]:
        return self._own.unused()


Source = str | os.PathLike[str] | Mapping[str, Any] | Script | Answering | None

_NO_RULES = load_script({})

M = TypeVar("M", bound="Mount")
S = TypeVar("S", bound="MockServer")


def responder_for(source: Source) -> Responder:
    """From whatever a user names (a script, a recording, a responder) to something that answers."""
    if isinstance(source, Responder):
        return source
    if isinstance(source, str | os.PathLike):
        from mockserver.cassettes import Replay, is_cassette

        if is_cassette(source):
            return Replay(source)
    if source is None or isinstance(source, Script | Mapping | str | os.PathLike):
        return ScriptResponder(load_script(_NO_RULES if source is None else source))
    if isinstance(source, Answering):
        return _OwnResponder(source)
    raise TypeError(
        f"Expected a path, or a mapping such as {{'replies': [...]}}; got {type(source).__name__}"
    )


class _Mounts(mounts.Mounts):
    """A client may outlive the test that made it, so a finished test's URL leads to the running test."""

    def __init__(self, default: Responder, keep_alive: bool) -> None:
        super().__init__(default, keep_alive=keep_alive)
        self.test_ids: set[str] = set()
        self.between_tests: mounts.Mount | None = None

    def find(self, path: str) -> tuple[mounts.Mount | None, str]:
        mount, rest = super().find(path)
        if mount is None and path.removeprefix(mounts.PREFIX).partition("/")[0] in self.test_ids:
            running = (each for each in reversed(self.all()) if each.id in self.test_ids)
            mount = next(running, self.between_tests)
        return mount, rest


class Mount:
    """A script or recording at its own URL, with its own counters and journal."""

    def __init__(self, server: "MockServer", mounted: mounts.Mount) -> None:
        self._server = server
        self._mounted = mounted  # the server's own record of it
        self.strict = True  # read by the pytest fixture, at teardown
        self._loaded = False  # whether it was given a script, and so expects a request
        self._last_script: ScriptResponder | None = None
        self._before_load: Callable[[], None] = lambda: None
        self._on_load: Callable[[], None] = lambda: None

    @property
    def id(self) -> str:
        return self._mounted.id

    @property
    def base_url(self) -> str:
        return self._mounted.base_url(self._server.origin)

    @property
    def environment(self) -> dict[str, str]:
        """The variables that point a client here. The key is a dummy, or the one that the script demands."""
        responder = self._mounted.responder
        key = responder.script.settings.api_key if isinstance(responder, ScriptResponder) else None
        url = self.base_url
        return {"OPENAI_BASE_URL": url, "OPENAI_API_BASE": url, "OPENAI_API_KEY": key or DUMMY_KEY}

    @property
    def requests(self) -> list[Entry]:
        return self._mounted.journal.entries()

    @property
    def dropped(self) -> int:
        """How many of the oldest requests the journal let go, to stay within its memory limit."""
        return self._mounted.journal.dropped

    @property
    def unused_replies(self) -> list[str]:
        return self._mounted.responder.unused()

    @property
    def problems(self) -> list[str]:
        """One line for each request that was rejected or unmatched."""
        return self._mounted.journal.problems.lines()

    @property
    def warnings(self) -> list[str]:
        """One line for each doubt about a reply that was served all the same."""
        return self._mounted.journal.warnings.lines()

    @property
    def keep_alive(self) -> bool:
        """Set it to False to send `connection: close` with every reply, so that no client reuses a socket."""
        return self._mounted.keep_alive

    @keep_alive.setter
    def keep_alive(self, value: bool) -> None:
        self._mounted.keep_alive = value

    def load(self, script: Source) -> None:
        """Answer from another script from now on. The URL, the journal and stored responses stay."""
        previous, responder = self._mounted.responder, responder_for(script)
        self._before_load()
        if isinstance(previous, ScriptResponder):
            self._last_script = previous  # a cassette may come between two scripts
        if isinstance(responder, ScriptResponder) and self._last_script:
            responder.continue_from(self._last_script)
        self._mounted.responder = responder
        self._loaded = script is not None
        self._server._retire(previous)
        self._on_load()

    def close(self) -> None:
        """Unmount. The journal stays readable."""
        if self._server._mounts.remove(self.id):
            self._server._retire(self._mounted.responder)

    def __enter__(self: M) -> M:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class MockServer(Mount):
    """A mock on a loopback port. It is itself the mount with the id `default`.

    A new mount starts with the server's `keep_alive`.
    """

    def __init__(
        self,
        script: Source = None,
        port: int = 0,
        *,
        cassette: str | os.PathLike[str] | None = None,
        keep_alive: bool = True,
    ) -> None:
        if cassette is not None:
            from mockserver.cassettes import Replay

            if script is not None:
                raise TypeError("MockServer takes a script or a cassette, not both.")
            script = Replay(cassette)
        self._mounts = _Mounts(responder_for(script), keep_alive)
        self._port = port
        self._running: tuple[Server, threading.Thread] | None = None
        self._origin: str | None = None
        super().__init__(self, self._mounts.default)
        self._loaded = script is not None

    @property
    def origin(self) -> str:
        """`http://127.0.0.1:PORT`. The inspector is at `/_mock/` below it."""
        if self._origin is None:
            raise RuntimeError("The server has not started. Use `with MockServer(...) as mock:`, or start().")
        return self._origin

    def start(self) -> None:
        """Raises OSError if the port is taken."""
        if self._running is None:
            listener = listen("127.0.0.1", self._port)
            self._origin = origin_of(listener)
            server = Server(App(self._mounts), listener)
            thread = threading.Thread(target=server.run_until_stopped, name="chat-mock", daemon=True)
            thread.start()  # no need to wait: the socket already listens, and holds early connections
            self._running = server, thread

    def close(self) -> None:
        """Stop the server, severing any open stream."""
        if self._running is not None:
            (server, thread), self._running = self._running, None
            server.stop()
            thread.join()

    def mount(self, script: Source = None, *, label: str = "") -> Mount:
        mount = Mount(self, self._mounts.add(responder_for(script), label))
        mount._loaded = script is not None
        return mount

    def __enter__(self: S) -> S:
        self.start()
        return self

    def _retire(self, responder: Responder) -> None:
        if self._running is not None:
            server, thread = self._running
            closing = asyncio.run_coroutine_threadsafe(responder.aclose(), server.loop)
            if threading.current_thread() is not thread:
                closing.result()
