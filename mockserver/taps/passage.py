"""One request's way through the handlers, which is the same for every library."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Coroutine, Iterable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from mockserver.core.exchange import URL_HEADER, Answer, Ending, Headers
from mockserver.taps.calls import Call, Handler, Redirect, Refuse, Replace, Reply, Watch, without_framing
from mockserver.taps.misses import is_miss, withdraw

__tracebackhide__ = True  # pytest leaves this module's frames out of a user's traceback

T = TypeVar("T")
Pieces = Iterator[bytes] | AsyncIterator[bytes]

handlers: list[Handler] = []
_current: ContextVar["Passage | None"] = ContextVar("chat_mock_passage", default=None)


class Passage(ABC):
    """A library fills in how to send, watch and play. A sync one never suspends: see `run_sync`."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.route: Redirect | Refuse | None = None
        self.steps: list[Watch | Replace] = []
        self.sending = False
        self.live = False

    @abstractmethod
    async def send(self) -> Any:
        """The response from whatever is beneath the tap."""

    @abstractmethod
    async def send_past_mocks(self) -> Any:
        """The response to a redirected request that a mock beneath had no reply for."""

    @abstractmethod
    def watch(self, response: Any) -> Reply:
        """A reply that grows as the response is read."""

    @abstractmethod
    async def drain(self, response: Any) -> None: ...

    @abstractmethod
    def play(self, status: int, headers: Headers, pieces: Pieces) -> Any:
        """A response that has these pieces, and raises what they raise."""

    @abstractmethod
    def error(self, ending: Ending, *, in_body: bool) -> Exception:
        """What the library raises for a severed connection, or for a read that times out."""

    @property
    def added_headers(self) -> dict[str, str]:
        """For a redirected request."""
        moved = isinstance(self.route, Redirect) and self.route.url != self.call.url
        return {URL_HEADER: self.call.url} if moved else {}

    async def run(self) -> Any:
        if (outer := current()) and outer._is_sent_as(self.call):
            self.route = outer.route
            return await self.send()
        outcome = self._ask_handlers()
        if outcome is None:
            outcome = await self._sent()
        for step in reversed(self.steps):
            reply = Reply(error=outcome) if isinstance(outcome, Exception) else self.watch(outcome)
            reply.live = self.live
            if isinstance(step, Watch):
                step.seen(reply)
            else:
                outcome = await self._replaced(outcome, reply, step)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _is_sent_as(self, inner: Call) -> bool:
        """One library may send through another, as httpx does with an aiohttp transport."""
        call = self.call
        same = (call.method, call.host, call.path) == (inner.method, inner.host, inner.path)
        return same and not call.to_app

    def _ask_handlers(self) -> Any:
        for handler in handlers[::-1]:
            step = handler(self.call)
            if isinstance(step, Answer):
                return self._played(step)
            if isinstance(step, Watch | Replace):
                self.steps.append(step)
            elif step and not isinstance(self.route, Redirect):  # a redirected request needs no refusing
                self.route = step
        return None

    async def _sent(self) -> Any:
        token, self.sending = _current.set(self), True
        try:
            return await self._sent_or_redirected()
        except Exception as error:
            if not self.steps:
                raise
            return error
        finally:
            self.sending = False  # a task that began meanwhile has a copy of the context
            _current.reset(token)

    async def _sent_or_redirected(self) -> Any:
        try:
            return await self.send()
        except Exception as error:
            if not (isinstance(self.route, Redirect) and is_miss(error)):
                raise
            withdraw(error)
        return await self.send_past_mocks()

    async def _replaced(self, outcome: Any, reply: Reply, step: Replace) -> Any:
        if not isinstance(outcome, Exception):
            with suppress(Exception):  # the reply has it
                await self.drain(outcome)
        if answer := step.change(reply):
            return self._played(answer)
        if isinstance(outcome, Exception):
            return outcome
        return self.play(reply.status, reply.headers, _ending_with(reply.pieces, reply.error))

    def _played(self, answer: Answer) -> Any:
        if not answer.status:
            return self.error(answer.ending, in_body=False)
        error = None if answer.ending is Ending.COMPLETE else self.error(answer.ending, in_body=True)
        pieces: Pieces
        if isinstance(answer.pieces, Iterable):
            pieces = _ending_with((data for _, data in answer.pieces), error)
        else:
            pieces = _ending_with_async(answer.pieces, error)
        return self.play(answer.status, without_framing(answer.headers), pieces)


def current() -> Passage | None:
    """The request that this thread or task is sending."""
    passage = _current.get()
    return passage if passage and passage.sending else None


def routed() -> tuple[Passage, Redirect | Refuse] | None:
    passage = current()
    return (passage, passage.route) if passage and passage.route else None


def mark_live(_instance: object, value: T) -> T:
    """A hook for an attribute that a library reads only on its way to a socket."""
    if passage := current():
        passage.live = True
    return value


def run_sync(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that never suspends."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
    raise AssertionError("A sync request was suspended.")


def noted(pieces: Iterable[bytes], reply: Reply) -> Iterator[bytes]:
    try:
        for data in pieces:
            reply.received.append(data)
            yield data
    except Exception as error:
        reply.error = error
        raise
    reply.complete = True


class AsyncPieces:
    """No async generator, since an event loop complains of one that the app stops reading."""

    def __init__(self, pieces: Pieces, reply: Reply | None = None) -> None:
        self._pieces = pieces
        self._reply = reply or Reply()

    def __aiter__(self) -> "AsyncPieces":
        return self

    async def __anext__(self) -> bytes:
        pieces = self._pieces
        try:
            data = next(pieces, None) if isinstance(pieces, Iterator) else await anext(pieces, None)
        except Exception as error:
            self._reply.error = error
            raise
        if data is None:
            self._reply.complete = True
            raise StopAsyncIteration
        self._reply.received.append(data)
        return data


def _ending_with(pieces: Iterable[bytes], error: Exception | None) -> Iterator[bytes]:
    yield from filter(None, pieces)
    if error:
        raise error


async def _ending_with_async(pieces: AsyncIterator[bytes], error: Exception | None) -> AsyncIterator[bytes]:
    async for data in pieces:
        yield data
    if error:
        raise error
