"""What the ids in a Responses request stand for, worked out from the exchanges before it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from mockserver.apis.openai.responses.items import kind_of
from mockserver.apis.openai.responses.transcript import is_pending, item_turn, response_in, transcript
from mockserver.apis.reading import Forgotten, Memory, field_of, objects_in
from mockserver.core.draft import Json
from mockserver.core.exchange import parse_body
from mockserver.core.transcript import STORED, Turn, chain_to

_RESPONSE = re.compile(r"/responses(?:/(?P<id>[^/]+))?/?$")
_CONVERSATION = re.compile(r"/conversations(?:/(?P<id>[^/]+)(?P<items>/items(?:/(?P<item>[^/]+))?)?)?/?$")


@dataclass
class _Link:
    """What one exchange added to a conversation."""

    parent: "_Link | None"
    number: int
    request: Any = None
    output: list[Json] = field(default_factory=list)
    removed: str | None = None  # the id of an item that it deleted
    unfinished: str | None = None  # the response's id, if the last that was seen of it was not its end

    @property
    def output_turns(self) -> list[Turn]:
        return [*map(item_turn, self.output), *([Turn(STORED, self.unfinished)] if self.unfinished else [])]


class ResponsesMemory(Memory):
    def __init__(self) -> None:
        self._responses: dict[str, _Link] = {}
        self._conversations: dict[str, _Link] = {}  # the last link of each
        self._items: dict[str, tuple[Json, int]] = {}

    def add(self, method: str, path: str, request: bytes, reply: bytes, number: int) -> None:
        if found := _CONVERSATION.search(path):
            self._add_to_conversation(method, found, parse_body(request), parse_body(reply), number)
        elif found := _RESPONSE.search(path):
            if method == "DELETE" and field_of(parse_body(reply), "deleted", bool):
                self.forget(found["id"] or "")
            else:
                self._add_response(parse_body(request), response_in(reply), number, polled=bool(found["id"]))

    def forget(self, stored_id: str) -> None:
        for kept in (self._responses, self._conversations, self._items):
            kept.pop(stored_id, None)

    def _add_response(self, request: Any, response: Json, number: int, polled: bool) -> None:
        if (response_id := field_of(response, "id", str)) is None:
            return
        if not polled:
            self._responses[response_id] = link = _Link(self._parent(request), number, request)
            # A client that lost the end of a stream sends that turn again.
            if (name := _conversation_id(request)) in self._conversations and not _is_cut_short(response):
                self._conversations[name] = link
        self._keep_items(output := objects_in(response, "output"), number)
        if known := self._responses.get(response_id):  # in the background, only a later poll has the output
            known.output = output or known.output
            known.unfinished = response_id if is_pending(response) else None

    def _add_to_conversation(
        self, method: str, route: re.Match[str], request: Any, reply: Any, number: int
    ) -> None:
        last = self._conversations.get(route["id"])
        if method == "POST" and not route["id"] and (created := field_of(reply, "id", str)):
            self._conversations[created] = _Link(None, number, output=objects_in(request, "items"))
        elif last and method == "POST" and route["items"]:
            self._keep_items(added := objects_in(reply, "data"), number)
            self._conversations[route["id"]] = _Link(last, number, output=added)
        elif last and method == "DELETE" and route["item"] and field_of(reply, "id", str):
            self._conversations[route["id"]] = _Link(last, number, removed=route["item"])

    def _keep_items(self, items: list[Json], number: int) -> None:
        self._items |= {item["id"]: (item, number) for item in items if field_of(item, "id", str)}

    def _parent(self, request: Any) -> _Link | None:
        if previous := field_of(request, "previous_response_id", str):
            return self._responses.get(previous)
        return self._conversations.get(_conversation_id(request))

    def _chain(self, request: Any) -> list[_Link]:
        return chain_to(self._parent(request), lambda link: link.parent)

    def turns(self, body: Any) -> list[Turn]:
        chain = self._chain(body)
        removed = {link.removed for link in chain if link.removed}
        kept = [
            msgspec.structs.replace(turn, earlier=link.number)
            for link in chain
            for turn in (*self._input(link.request, link.parent), *link.output_turns)
            if field_of(turn.wire, "id", str) not in removed
        ]
        instructions = [turn for turn in transcript(body) if turn.path == "instructions"]
        return [*instructions, *kept, *self._input(body, chain[-1] if chain else None)]

    def _input(self, request: Any, parent: _Link | None) -> Iterator[Turn]:
        """A request's turns but its instructions, which a request that continues it does not inherit."""
        for turn in transcript(request):
            if turn.role == STORED and turn.wire is not None and turn.text in self._items:
                item, number = self._items[turn.text]
                yield msgspec.structs.replace(item_turn(item, turn.path), earlier=number)
            elif turn.wire is not None or (turn.role == STORED and parent is None):
                yield turn

    def spelled_out(self, body: Any) -> bytes | None:
        if not isinstance(body, dict):
            return None
        chain = self._chain(body)
        if any(_conversation_id(request) for request in (body, *(link.request for link in chain))) and chain:
            raise Forgotten
        items = list(self._without_ids([turn.wire for turn in self.turns(body) if turn.wire is not None]))
        if not chain and items == [turn.wire for turn in transcript(body) if turn.wire is not None]:
            return None
        unknown = field_of(chain[0].request if chain else body, "previous_response_id", str)
        rest = {name: value for name, value in body.items() if name != "previous_response_id"}
        return msgspec.json.encode(
            rest | {"input": items} | ({"previous_response_id": unknown} if unknown else {})
        )

    def _without_ids(self, items: list[Any]) -> Iterator[Any]:
        """Reasoning without its content, and a hosted tool's call, mean nothing without their id."""
        for item in items:
            if field_of(item, "id", str) not in self._items:
                yield item
            elif kind_of(item) == "message" or "call_id" in item or item.get("encrypted_content"):
                yield {name: value for name, value in item.items() if name != "id"}

    def conversations_in(self, path: str, body: Any) -> set[str]:
        return self._conversations.keys() & ({name} if (name := _conversation_id(body)) else path.split("/"))

    def is_stateful(self, method: str, path: str, body: Any) -> bool:
        creates = method == "POST" and (found := _CONVERSATION.search(path)) is not None and not found["id"]
        return creates or bool(self.conversations_in(path, body))


def _conversation_id(request: Any) -> str:
    named = field_of(request, "conversation", dict)
    return field_of(request, "conversation", str) or field_of(named, "id", str) or ""


def _is_cut_short(response: Json) -> bool:
    return response.get("status") == "in_progress" and not response.get("background")
