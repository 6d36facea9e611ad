"""Joins the fragments of streamed tool calls.

OpenAI tells calls apart by index. Other hosts leave the index out, give every call the same one, send
empty or equal ids, or repeat the id and name on each fragment (STR-7).
"""

from dataclasses import dataclass, field

from reference_impl.core.json_text import is_whole_json
from reference_impl.core.messages import ToolCall
from reference_impl.core.updates import ToolCallMessageUpdate
from reference_impl.openai_chat.request import Json


@dataclass
class _OpenCall:
    position: int
    id: str | None = None
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    provider_fields: Json = field(default_factory=dict)

    def is_whole(self) -> bool:
        # The last piece nearly always settles it, without joining the rest.
        return bool(self.pieces) and self.pieces[-1].rstrip()[-1:] == "}" and is_whole_json(self.arguments())

    def arguments(self) -> str:
        return "".join(self.pieces)

    def is_restated_by(self, fragment: ToolCall) -> bool:
        """Some hosts close a call by sending all of it again."""
        same_call = fragment.id is not None and fragment.id == self.id
        return same_call and self._is_closed_before(fragment) and fragment.arguments == self.arguments()

    def is_followed_by(self, fragment: ToolCall, indexed: bool) -> bool:
        """Whether a fragment that lands on this call is really the start of another."""
        if fragment.id and self.id and fragment.id != self.id:
            return bool(fragment.name) or self.is_whole()
        if not fragment.name or not self.name:
            return False
        if fragment.name != self.name:
            return bool(self.pieces) or not (indexed or fragment.id)  # else the name itself comes in pieces
        return self._is_closed_before(fragment)

    def _is_closed_before(self, fragment: ToolCall) -> bool:
        return fragment.arguments.lstrip().startswith("{") and self.is_whole()


class CallJoiner:
    """The calls of one stream, in the order in which they began."""

    def __init__(self, sender: str) -> None:
        self._sender = sender
        self._calls: list[_OpenCall] = []
        self._by_index: dict[int | None, _OpenCall] = {}
        self._by_index_and_id: dict[tuple[int | None, str | None], _OpenCall] = {}

    def add(self, index: int | None, fragment: ToolCall) -> ToolCallMessageUpdate:
        call = self._by_index_and_id.get((index, fragment.id)) or self._by_index.get(index)
        delta = fragment.arguments
        if call is not None and call.is_restated_by(fragment):
            delta = ""
        elif call is None or call.is_followed_by(fragment, indexed=index is not None):
            call = _OpenCall(len(self._calls))
            self._calls.append(call)
        self._remember(call, index, fragment)
        update = ToolCallMessageUpdate(
            call.position, call.id, call.name, delta, self._sender, earlier=call.pieces
        )
        if delta:
            call.pieces.append(delta)
        return update

    def calls(self) -> list[ToolCall]:
        return [ToolCall(c.name, c.arguments(), c.id, provider_fields=c.provider_fields) for c in self._calls]

    def _remember(self, call: _OpenCall, index: int | None, fragment: ToolCall) -> None:
        # A fragment without an index continues the call that was touched last.
        self._by_index[index] = self._by_index[None] = call
        if fragment.id:
            self._by_index_and_id[index, fragment.id] = self._by_index_and_id[None, fragment.id] = call
        call.id = call.id or fragment.id
        if fragment.name != call.name:
            call.name += fragment.name
        call.provider_fields.update(fragment.provider_fields)
