"""Reading an exchange with the Messages API back."""

from collections.abc import Iterator
from typing import Any

from mockserver.apis.anthropic.decode import MessageDecoder
from mockserver.apis.reading import Reader, as_text, field_of, named_by_type, objects_in, text_and_attachments
from mockserver.core.draft import Decoded, Json
from mockserver.core.event_stream import ServerEvent
from mockserver.core.transcript import ToolCall, Turn


class MessagesReader(Reader):
    sources_key = "blocks"

    def transcript(self, body: Any) -> list[Turn]:
        system = body.get("system") if isinstance(body, dict) else None
        turns = [Turn("system", text_and_attachments(system)[0], "system")] if system else []
        for index, message in enumerate(field_of(body, "messages", list) or ()):
            turns += _turns(f"messages[{index}]", message)
        return turns

    def decode(self, body: bytes, streamed: bool) -> Decoded:
        return MessageDecoder(streamed).read(body)

    def is_last(self, event: ServerEvent) -> bool:
        return b"message_stop" in event.data and field_of(event.json, "type", str) == "message_stop"

    def stream_from(self, chunks: list[Json]) -> bytes | None:
        return named_by_type(chunks)

    def normalize_ids(self, body: Any) -> None:
        """A signature differs from run to run as an id does."""
        names: dict[str, str] = {}
        for block in (
            each for message in objects_in(body, "messages") for each in objects_in(message, "content")
        ):
            for key in ("id", "tool_use_id", "signature"):
                if isinstance(block.get(key), str):
                    block[key] = names.setdefault(block[key], f"call {len(names) + 1}")


def _turns(path: str, message: Any) -> Iterator[Turn]:
    """Each result is a turn of its own, ahead of whatever else its message says."""
    if not isinstance(message, dict):
        yield Turn("", as_text(message), path)
        return
    content = message.get("content")
    turn, said, thoughts, calls, answers = Turn(as_text(message.get("role")), path=path), [], [], [], False
    for place, block in enumerate(content if isinstance(content, list) else ()):
        kind = field_of(block, "type", str)
        if kind == "tool_result":
            text, attachments = text_and_attachments(block.get("content"))
            call_id, answers = field_of(block, "tool_use_id", str), True
            yield Turn("tool", text, f"{path}.content[{place}]", call_id=call_id, attachments=attachments)
        elif kind == "tool_use":
            named, name, given = (as_text(block.get(key)) for key in ("id", "name", "input"))
            calls.append(ToolCall(named, name, given))
        elif kind == "thinking":
            thoughts.append(as_text(block.get("thinking")))
        else:
            said.append(block)
    turn.text, turn.attachments = text_and_attachments(said if isinstance(content, list) else content)
    turn.calls, turn.reasoning = calls or (), "\n".join(thoughts)
    if said or calls or not answers:
        yield turn
