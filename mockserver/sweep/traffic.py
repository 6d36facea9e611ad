"""What passes between the app and the mock in one run. Here the sweep changes the replies."""

import threading
from collections.abc import Awaitable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from mockserver.apis import Api, api_for, no_match
from mockserver.apis.openai.models import model_named
from mockserver.apis.reading import field_of
from mockserver.cassettes.converting.replies import reply_for
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.player import Replay
from mockserver.core.draft import Decoded
from mockserver.core.exchange import Answer, Ending, Piece, Request, Responder
from mockserver.core.ids import Ids
from mockserver.core.prompt import Prompt
from mockserver.core.reply import Reply, StreamShape
from mockserver.documents import DocumentError
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import Script, load_reply, read_script
from mockserver.server.app import App
from mockserver.sweep.places import Place, waiting_place

Conversation = tuple[tuple[str, str], ...]
"""Each turn's role and text. Ids and echoed calls are left out: they differ though the app did the same."""

_FOR_RECORDINGS = read_script({"checks": False})
_CHECKING = read_script({})
_ROLES = ("system", "developer", "user", "assistant", "tool", "function")  # not reasoning, or a reference


@dataclass
class Exchange:
    """A request that a script or a recording answered, with the reply as it stood there."""

    api: Api
    prompt: Prompt
    reply: Reply
    script: Script
    place: Place | None = None

    @cached_property
    def asked(self) -> Conversation:
        return _conversation(self.api, self.prompt.request)

    @cached_property
    def sent(self) -> Answer:
        return self.rendered(self.reply)

    @cached_property
    def said(self) -> Decoded:
        return self.api.decode(_body(self.sent), self.prompt.options.stream)

    @property
    def is_sound(self) -> bool:
        """False where the test scripts a failure of its own, which the sweep leaves as it is."""
        if self.reply.fault or self.sent.status != 200 or self.said.error:
            return False
        return bool(self.said.choices) and all(choice.finish_reason for choice in self.said.choices)

    @property
    def _never_reasons(self) -> bool:
        """On Chat Completions the variation stands for another host, and so for another model."""
        model = model_named(field_of(self.prompt.request.body, "model", str) or "")
        return self.prompt.options.api == "responses" and bool(model.family) and not model.reasoning

    def rendered(self, reply: Reply) -> Answer:
        """With fixed ids, and with no trace left on any mount."""
        aside = ScriptResponder(self.script, stateless=True)
        aside.context.ids = Ids(0, 0)
        answer = aside.answer(self.api, self.prompt, reply, "", reusable=False)
        answer.pieces = list(_pieces(answer))
        return answer

    def bytes_of(self, reply: Reply) -> bytes:
        return _body(self.rendered(reply))

    def varied(self, variation: str) -> Reply:
        if not self.is_sound or (variation == "reasoning-first" and self._never_reasons):
            return self.reply
        return replace(self.reply, variations=[*self.reply.variations, variation])

    def is_changed_by(self, variation: str) -> bool:
        varied = self.rendered(self.varied(variation))
        return (varied.pieces, varied.headers) != (self.sent.pieces, self.sent.headers)


@dataclass
class Swap:
    """Another reply in place of one that an earlier run got."""

    target: Exchange
    reply: dict[str, Any]
    exact: bool  # whether the app words its request the same way every time

    def fits(self, exchange: Exchange) -> bool:
        ours, theirs = self.target, exchange
        if (ours.api, ours.prompt.options.stream) != (theirs.api, theirs.prompt.options.stream):
            return False
        if self.exact:
            return ours.asked == theirs.asked and theirs.is_sound
        return shape_of(ours.asked) == shape_of(theirs.asked) and theirs.is_sound


@dataclass
class Asked:
    conversation: Conversation
    outcome: str = "answered"
    detail: str = ""


@dataclass
class Traffic:
    """With no arguments it changes nothing. `first` is a test's real run, which is only watched."""

    variation: str | None = None
    swap: Swap | None = None
    script: Script | None = None  # answers in place of whatever is mounted
    usual: list[Exchange] = field(default_factory=list)  # those of a run with nothing changed
    first: bool = False
    placing: bool = False  # whether to find where each request was made
    requests: list[Asked] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    served: list[Reply] = field(default_factory=list)  # for each exchange, what was really sent
    swapped: Exchange | None = None
    retried: bool = False
    unsafe: bool = False  # whether something answered that may call an upstream

    @contextmanager
    def intercepting(self) -> Iterator[None]:
        self._stand_in = ScriptResponder(self.script) if self.script else None
        self._lock = threading.Lock()  # each server has a thread of its own
        previous, App.intercept = App.intercept, self._respond
        try:
            yield
        finally:
            App.intercept = previous

    def problem(self, outcome: str) -> Asked | None:
        return next((asked for asked in self.requests if asked.outcome == outcome), None)

    def again(self, api: Api, prompt: Prompt) -> tuple[Reply, str] | None:
        """A client that asks the same thing again gets the intact reply, so that it can recover."""
        swapped = self.swapped
        if swapped is None or self.retried or swapped.asked != _conversation(api, prompt.request):
            return None
        if _position(swapped.prompt) != _position(prompt):
            return None  # the same words, but a later turn
        self.retried = True
        self.exchanges.append(Exchange(api, prompt, swapped.reply, swapped.script))
        self.served.append(swapped.reply)
        return swapped.reply, "the sweep"

    def edit(self, api: Api, prompt: Prompt, reply: Reply, script: Script) -> Reply:
        exchange = Exchange(api, prompt, reply, script, waiting_place() if self.placing else None)
        if self.variation:
            reply = exchange.varied(self.variation)
        elif self.swap and self.swapped is None and self.swap.fits(exchange):
            self.swapped, reply = exchange, load_reply(self.swap.reply)
        self.exchanges.append(exchange)
        self.served.append(reply)
        return reply

    def _respond(self, responder: Responder, request: Request) -> Answer | Awaitable[Answer]:
        api = api_for(request.method, request.path)
        with self._lock:
            answer = self._answer(self._stand_in or responder, api, request)
        if api is None:
            return answer
        self.requests.append(asked := Asked(_conversation(api, request)))
        if isinstance(answer, Answer):
            asked.outcome, asked.detail = answer.outcome, answer.detail or ""
        return answer

    def _answer(self, responder: Responder, api: Api | None, request: Request) -> Answer | Awaitable[Answer]:
        self.unsafe |= not isinstance(responder, ScriptResponder | Replay)
        if self.first:
            return responder.respond(request)
        if isinstance(responder, ScriptResponder):
            return responder.respond(request, self)
        if not isinstance(responder, Replay):
            return no_match(request, "The sweep answers only from scripts and cassettes.")
        prompt = api and _read(api, request)
        return self._replayed(responder, api, prompt) if api and prompt else responder.respond(request)

    def _replayed(self, replay: Replay, api: Api, prompt: Prompt) -> Answer:
        renderer = ScriptResponder(_FOR_RECORDINGS)
        if again := self.again(api, prompt):
            return renderer.answer(api, prompt, *again, reusable=False)
        answer = replay.respond(prompt.request)
        if answer.outcome == "unmatched" and (usual := self._echoed(api, prompt)):
            answer = replay.respond(usual)
        if answer.outcome != "answered" or not (recorded := _as_reply(answer, api, prompt)):
            return answer
        reply = self.edit(api, prompt, recorded, _FOR_RECORDINGS)
        if reply is recorded:
            return answer
        changed = renderer.answer(api, prompt, reply, answer.source or "", reusable=False)
        return _under_id_of(answer, changed, api, prompt.options.stream)

    def _echoed(self, api: Api, prompt: Prompt) -> Request | None:
        """The recorded request, if this one is valid and differs only in how it puts the varied reply."""
        meant = _meaning(api, prompt)
        usual = (each for each in self.usual if each.api is api and _meaning(api, each.prompt) == meant)
        found = next(usual, None)
        if found and isinstance(api.parse(prompt.request, ScriptResponder(_CHECKING).context), Prompt):
            return found.prompt.request
        return None


def shape_of(conversation: Conversation) -> str:
    return " ".join(role for role, _ in conversation)


def _conversation(api: Api, request: Request) -> Conversation:
    turns = [turn for turn in api.transcript(request.body) if turn.role in _ROLES]
    return tuple((turn.role, turn.text) for turn in turns)


def _meaning(api: Api, prompt: Prompt) -> object:
    turns = api.transcript(prompt.request.body)
    calls = [(call.name, call.arguments) for turn in turns for call in turn.calls]
    return _conversation(api, prompt.request), calls, prompt.options.stream, prompt.options.tool_names


def _position(prompt: Prompt) -> tuple[str | None, int]:
    """Where a request stands in a conversation that the host keeps."""
    return field_of(prompt.request.body, "previous_response_id", str), len(prompt.messages)


def _under_id_of(recorded: Answer, changed: Answer, api: Api, streamed: bool) -> Answer:
    """The next recorded request may name this reply."""
    changed.pieces = pieces = list(_pieces(changed))
    wanted, given = (api.decode(_body(each), streamed).id for each in (recorded, changed))
    if wanted and given:
        old, new = msgspec.json.encode(given), msgspec.json.encode(wanted)
        changed.pieces = [(delay, data.replace(old, new)) for delay, data in pieces]
    return changed


def _read(api: Api, request: Request) -> Prompt | None:
    """A recorded request. What it continues was stored by the real host, so that link is dropped."""
    if isinstance(request.body, dict) and request.body.keys() & {"previous_response_id", "conversation"}:
        alone = request.body | {"previous_response_id": None, "conversation": None}
        readable = Request(request.method, request.path, request.query, [], msgspec.json.encode(alone))
    else:
        readable = request
    prompt = api.parse(readable, ScriptResponder(_FOR_RECORDINGS).context)
    return replace(prompt, request=request) if isinstance(prompt, Prompt) else None


def _as_reply(answer: Answer, api: Api, prompt: Prompt) -> Reply | None:
    """A recording as a script's reply, byte for byte, and at much the same pace."""
    headers = [(name.decode(), value.decode()) for name, value in answer.headers if name != b"content-length"]
    severed = answer.ending is Ending.DISCONNECT
    recorded = Interaction("POST", "", b"", answer.status, tuple(headers), _body(answer), severed=severed)
    try:
        reply = load_reply(reply_for(recorded, api, prompt, exact=True))
    except DocumentError:
        return None
    gaps = [delay for delay, _ in _pieces(answer)]
    pace = StreamShape(chunk_delay=sum(gaps) / len(gaps)) if any(gaps) else None
    return replace(reply, delay=answer.delay, stream=pace)


def _pieces(answer: Answer) -> Iterable[Piece]:
    return cast(Iterable[Piece], answer.pieces)  # only a recorder relays a live stream


def _body(answer: Answer) -> bytes:
    return b"".join(data for _, data in _pieces(answer))
