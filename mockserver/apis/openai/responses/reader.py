"""Reading a Responses exchange back."""

from typing import Any

from mockserver.apis.openai.responses.decode import TERMINAL_EVENTS, decode
from mockserver.apis.openai.responses.history import ResponsesMemory
from mockserver.apis.openai.responses.transcript import is_pending, transcript
from mockserver.apis.reading import Reader, field_of, named_by_type, objects_in
from mockserver.core.draft import Decoded, Json
from mockserver.core.event_stream import ServerEvent
from mockserver.core.transcript import Turn


class ResponsesReader(Reader):
    memory = ResponsesMemory
    made_up_keys = ("conversation",)
    sources_key = "items"

    def transcript(self, body: Any) -> list[Turn]:
        return transcript(body)

    def decode(self, body: bytes, streamed: bool) -> Decoded:
        return decode(body, streamed)

    def is_last(self, event: ServerEvent) -> bool:
        ends = (*TERMINAL_EVENTS, "response.cancelled")
        return event.data.strip() == b"[DONE]" or field_of(event.json, "type", str) in ends

    def stream_from(self, chunks: list[Json]) -> bytes | None:
        return named_by_type(chunks)

    def is_pending(self, reply: Any) -> bool:
        return is_pending(reply)

    def poll_for(self, body: Any, reply: Any) -> tuple[str, Json] | None:
        if not (field_of(body, "background", bool) and (response_id := field_of(reply, "id", str))):
            return None
        return f"/responses/{response_id}", {key: value for key, value in body.items() if key != "background"}

    def normalize_ids(self, body: Any) -> None:
        """An output for a call in a previous response keeps the id that it was given."""
        names: dict[str, str] = {}
        for item in objects_in(body, "input"):
            if isinstance(call := item.get("call_id"), str):
                if not str(item.get("type")).endswith("_output"):
                    names.setdefault(call, f"call {len(names) + 1}")
                item["call_id"] = names.get(call, call)
                item.pop("id", None)
