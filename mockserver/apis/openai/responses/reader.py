"""Reading a Responses exchange back."""

from typing import Any

from mockserver.apis.openai.responses.decode import TERMINAL_EVENTS, decode
from mockserver.apis.openai.responses.history import ResponsesMemory
from mockserver.apis.openai.responses.transcript import transcript
from mockserver.apis.reading import Reader, field_of, objects_in
from mockserver.core.draft import Decoded
from mockserver.core.event_stream import ServerEvent
from mockserver.core.transcript import Turn


class ResponsesReader(Reader):
    memory = ResponsesMemory

    def transcript(self, body: Any) -> list[Turn]:
        return transcript(body)

    def decode(self, body: bytes, streamed: bool) -> Decoded:
        return decode(body, streamed)

    def is_last(self, event: ServerEvent) -> bool:
        ends = (*TERMINAL_EVENTS, "response.cancelled")
        return event.data.strip() == b"[DONE]" or field_of(event.json, "type", str) in ends

    def normalize_ids(self, body: Any) -> None:
        """An output for a call in a previous response keeps the id that it was given."""
        names: dict[str, str] = {}
        for item in objects_in(body, "input"):
            if isinstance(call := item.get("call_id"), str):
                if not str(item.get("type")).endswith("_output"):
                    names.setdefault(call, f"call {len(names) + 1}")
                item["call_id"] = names.get(call, call)
                item.pop("id", None)
