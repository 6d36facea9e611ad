"""A Traffic's replies as answers, for the taps and for our own server."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from mockserver.core.change import HttpReply
from mockserver.core.event_stream import event_ends
from mockserver.core.exchange import Answer, Ending, Request, Responder
from mockserver.responders.scripted import ScriptResponder
from mockserver.server.mounts import Mounts
from mockserver.sweep.traffic import Exchange, Traffic
from mockserver.taps.calls import without_framing

Intercept = Callable[[Responder, Request], Answer | Awaitable[Answer]]


@contextmanager
def intercepting(intercept: Intercept) -> Iterator[None]:
    """On every server of this process."""
    with patch.object(Mounts, "respond", staticmethod(intercept)):
        yield


def answer_with(reply: HttpReply) -> Answer:
    """Unless the reply says where reads end, each event is a read of its own, as from a real host."""
    if reply.splits:
        return Answer(reply.status, reply.headers, reply.pieces, reply.ending)
    ends = tuple(end for end in event_ends(reply.body) if end < len(reply.body))
    pieces = [(0.0, data) for _, data in replace(reply, splits=ends).pieces]
    return Answer(reply.status, reply.headers, pieces, reply.ending)


def mark_as_ours(exchange: Exchange, responder: Responder) -> None:
    exchange.by_our_mock = True
    if isinstance(responder, ScriptResponder):
        exchange.host = responder.script.settings.host or responder.script.settings.dialect or ""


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
