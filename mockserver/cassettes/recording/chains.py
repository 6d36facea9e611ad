"""Going on with a recorded Responses conversation that the upstream no longer remembers.

A replayed turn hands the client the id of an old response, and of old items. When the next turn must be
recorded, the cassette supplies what those ids stood for.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from mockserver.apis.reading import objects_in
from mockserver.cassettes.interaction import Interaction
from mockserver.core.event_stream import parse_event
from mockserver.core.exchange import parse_body

Json = dict[str, Any]


class Forgotten(Exception):
    """The request goes on from a conversation, which only the upstream could spell out."""


class Chains:
    def __init__(self, interactions: Iterable[Interaction]) -> None:
        self._requests: dict[str, Json] = {}
        self._outputs: dict[str, list[Json]] = {}
        for interaction in interactions:
            if response := _response_in(interaction):
                if isinstance(request := parse_body(interaction.request_body), dict) and request:
                    self._requests.setdefault(response["id"], request)
                if output := objects_in(response, "output"):  # in the background, a later poll has it
                    self._outputs[response["id"]] = output
        outputs = (item for output in self._outputs.values() for item in output)
        self._items = {item["id"]: item for item in outputs if isinstance(item.get("id"), str)}

    def spelled_out(self, body: bytes) -> bytes | None:
        """The same request with no need of stored state, or None if it refers to nothing recorded."""
        request = parse_body(body)
        if not isinstance(request, dict):
            return None
        items = asked = _input(request)
        previous, seen = request.get("previous_response_id"), set()
        while isinstance(previous, str) and previous in self._requests and previous not in seen:
            seen.add(previous)
            earlier = self._requests[previous]
            if earlier.get("conversation"):
                raise Forgotten
            items = [*_input(earlier), *self._outputs.get(previous, ()), *items]
            previous = earlier.get("previous_response_id")
        items = list(self._without_ids(items))
        if not seen and items == asked:
            return None
        rest = {name: value for name, value in request.items() if name != "previous_response_id"}
        return msgspec.json.encode(
            {**rest, "input": items, **({"previous_response_id": previous} if previous else {})}
        )

    def _without_ids(self, items: list[Json]) -> Iterator[Json]:
        for item in items:
            recorded = self._items.get(str(item.get("id")))
            if recorded is None:
                yield item
                continue
            whole = recorded if item.keys() <= {"type", "id"} else item  # an item_reference
            # Other reasoning, and a hosted tool's call, mean nothing without their id.
            if "role" in whole or "call_id" in whole or whole.get("encrypted_content"):
                yield {name: value for name, value in whole.items() if name != "id"}


def _response_in(interaction: Interaction) -> Json | None:
    if "/responses" not in interaction.url:
        return None
    for event in reversed(interaction.events):
        match parse_body(parse_event(event).data if interaction.streamed else event):
            case {"response": {"id": str()} as response} | ({"id": str()} as response):
                return dict(response)
    return None


def _input(request: Json) -> list[Json]:
    given = request.get("input")
    return [{"role": "user", "content": given}] if isinstance(given, str) else objects_in(request, "input")
