"""WebSocket mode: what a connection remembers, and how its messages differ from requests and events."""

from typing import NamedTuple

import msgspec

from mockserver.apis.reading import as_text, field_of, objects_in
from mockserver.core.draft import Json
from mockserver.core.exchange import parse_body
from mockserver.core.sockets import SocketSession, SocketTurn

CREATE = "response.create"
_ENVELOPE = ("type", "stream_id", "generate")
_WHOLE = ("response.completed", "response.incomplete")
_MOST_LANES = 256  # The lane that was used longest ago forgets its response.


class Held(NamedTuple):
    id: str
    items: list[Json]  # the whole conversation, up to its own output


class ResponsesSession(SocketSession):
    """It holds each lane's last response, so that even one with `store: false` can be continued."""

    def __init__(self) -> None:
        self.held: dict[str | None, Held] = {}

    def turn(self, message: bytes) -> SocketTurn:
        return ResponsesTurn(self.held, message)


class ResponsesTurn(SocketTurn):
    """A message that asks a model for output is a POST. Any other goes to the route of the handshake."""

    def __init__(self, held: dict[str | None, Held], message: bytes) -> None:
        asked = parse_body(message)
        self.kind = field_of(asked, "type", str)
        self.lane = field_of(asked, "stream_id", str)
        self.generates = self.kind == CREATE and asked.get("generate") is not False
        self.method = "POST" if self.generates else "GET"
        self.body = message
        if self.kind == CREATE:
            # `background` has no meaning here, and the reply is always a stream.
            fields = {key: value for key, value in asked.items() if key not in (*_ENVELOPE, "background")}
            self.body = msgspec.json.encode(fields | {"stream": True})
        self.conversation: list[Json] = []  # The parser fills it in.
        self._held = held
        self._previous = field_of(asked, "previous_response_id", str) if self.kind == CREATE else None
        self._output: dict[int, Json] = {}

    def recall(self, response_id: str) -> Held | None:
        return next((each for each in self._held.values() if each.id == response_id), None)

    def event(self, data: bytes) -> bytes | None:
        if not isinstance(event := parse_body(data), dict):
            return None if data.strip() in (b"", b"[DONE]") else data
        kind = event.get("type")
        if kind == "response.output_item.done" and (item := field_of(event, "item", dict)):
            self._output[field_of(event, "output_index", int) or 0] = item
        elif kind in _WHOLE:
            self._hold(event.get("response"))
        elif kind in ("error", "response.failed"):
            self._fail()
        return self._message(event)

    def error(self, status: int, body: bytes) -> bytes:
        self._fail()
        details = field_of(parse_body(body), "error", dict) or {"message": body.decode(errors="replace")}
        error = {"type": "server_error", "code": None, "param": None} | details
        return self._message({"type": "error", "status": status, "error": error})

    def _message(self, event: Json) -> bytes:
        return msgspec.json.encode(event if self.lane is None else event | {"stream_id": self.lane})

    def _hold(self, response: object) -> None:
        self.finished = True
        output = objects_in(response, "output") or [item for _, item in sorted(self._output.items())]
        self._held.pop(self.lane, None)
        self._held[self.lane] = Held(as_text(field_of(response, "id", str)), [*self.conversation, *output])
        if len(self._held) > _MOST_LANES:
            del self._held[next(iter(self._held))]

    def _fail(self) -> None:
        """A turn that fails takes the response that it continued with it, unless that is another lane's."""
        self.finished = True
        if (last := self._held.get(self.lane)) and last.id == self._previous:
            del self._held[self.lane]
