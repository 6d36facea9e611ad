"""A Traffic's replies as answers, for the taps and for our own server."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from mockserver.apis import api_for
from mockserver.core.change import HttpReply
from mockserver.core.event_stream import event_ends
from mockserver.core.exchange import Answer, Ending, Request, Responder
from mockserver.server.app import App
from mockserver.sweep.traffic import Exchange, Traffic
from mockserver.taps.calls import without_framing

Intercept = Callable[[Responder, Request], Answer | Awaitable[Answer]]


@contextmanager
def intercepting(intercept: Intercept) -> Iterator[None]:
    """On every server of this process."""
    previous, App.intercept = App.intercept, intercept
    try:
        yield
    finally:
        App.intercept = previous


def answer_with(reply: HttpReply) -> Answer:
    """Unless the reply says where reads end, each event is a read of its own, as from a real host."""
    if reply.splits:
        return Answer(reply.status, reply.headers, reply.pieces, reply.ending)
    ends = tuple(end for end in event_ends(reply.body) if end < len(reply.body))
    pieces = [(0.0, data) for _, data in replace(reply, splits=ends).pieces]
    return Answer(reply.status, reply.headers, pieces, reply.ending)


def served(traffic: Traffic, exchange: Exchange, responder: Responder) -> Answer | Awaitable[Answer]:
    """The answer to a request that has come to our own server."""
    if exchange.reaches_mock:
        answer = responder.respond(exchange.request)
        if isinstance(answer, Answer) and isinstance(answer.pieces, Iterable):
            answer.pieces = list(answer.pieces)
            body = b"".join(data for _, data in answer.pieces)
            reply = HttpReply(answer.status, without_framing(answer.headers), body)
            traffic.close(exchange, reply if answer.ending is Ending.COMPLETE else None)
        if traffic.healthy is None or exchange.reply is None:
            return answer
    assert exchange.reply
    return answer_with(exchange.reply)


def serving(traffic: Traffic) -> AbstractContextManager[None]:
    def intercept(responder: Responder, request: Request) -> Answer | Awaitable[Answer]:
        if (api := api_for(request.method, request.path)) is None:
            return responder.respond(request)
        return served(traffic, traffic.open(api, request, request.url or ""), responder)

    return intercepting(intercept)
