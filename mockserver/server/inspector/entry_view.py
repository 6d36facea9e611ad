"""One journal entry as the page shows it: its row, its verdict, its events, and what the filter finds."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

import msgspec

from mockserver.core.draft import Decoded
from mockserver.core.event_stream import parse_event
from mockserver.core.exchange import parse_body
from mockserver.redaction import credentials_in, without_fields
from mockserver.server.entry import Entry
from mockserver.server.inspector.conversation import conversation, parameters, shortened, shown_replies
from mockserver.server.inspector.events import describe_events

_ROW_CHARACTERS = 200
_INDENTED_CHARACTERS = 2_000_000


class Verdict(NamedTuple):
    tone: Literal["good", "busy", "warn", "bad"]
    title: str
    reason: str = ""


def shown_copy(entry: Entry) -> Entry:
    """A copy without the request's credentials, which a reply may repeat.

    The server's thread may be adding to the entry, so its ending is read before its writes.
    """
    ending, credentials = entry.ending, credentials_in(entry.raw)
    writes = [(at, without_fields(data, credentials)) for at, data in entry.writes.copy()]
    return msgspec.structs.replace(
        entry, ending=ending, writes=writes, raw=without_fields(entry.raw, credentials)
    )


class EntryView:
    def __init__(self, entry: Entry) -> None:
        self._entry = shown_copy(entry)
        self.ending = self._entry.ending

    def row(self) -> dict[str, Any]:
        entry, verdict = self._entry, self._verdict
        return {
            "number": entry.number,
            "time": entry.time,
            "status": entry.status,
            "open": self.ending is None,
            "size": entry.size,
            "host": urlsplit(entry.url).hostname if entry.url else None,
            "tone": verdict.tone,
            "problem": entry.outcome != "answered",
            "asked": shortened(self._asked(), _ROW_CHARACTERS),
            "result": shortened(self._result(), _ROW_CHARACTERS),
        }

    def view(self, earlier: list[Entry]) -> dict[str, Any]:
        entry, reply = self._entry, self._reply
        text = entry.raw.decode(errors="replace")
        return {
            **self.row(),
            **self._verdict._asdict(),
            **{
                name: getattr(entry, name) for name in ("method", "path", "url", "outcome", "source", "field")
            },
            "warnings": entry.warnings,
            "duration": entry.duration,
            "client_left": self.ending == "client_left",
            "parameters": parameters(entry),
            "turns": conversation(entry, earlier),
            "replies": shown_replies(reply) if entry.outcome == "answered" else [],
            "streamed": entry.streamed,
            "events": self._events(),
            "request": _message(entry.headers, text),
            "response": _message(entry.response_headers if entry.status else {}, entry.response_text),
        }

    def mentions(self, wanted: str, label: str) -> bool:
        """Whether the text is there as people read it, or as it was sent. Quotes around it are optional."""
        wanted = _as_read(wanted)
        wanted = wanted[1:-1] if len(wanted) > 2 and wanted[0] == wanted[-1] == '"' else wanted
        return not wanted or any(wanted in _as_read(text) for text in self._texts(label))

    def _texts(self, label: str) -> Iterator[str]:
        entry = self._entry
        yield from (label, f"{entry.status} {entry.method} {entry.url or entry.path}", entry.source or "")
        yield entry.raw.decode(errors="replace")
        yield from _strings_in(entry.body)
        yield from (turn.text for turn in entry.transcript)  # a message's parts, joined
        yield from (self._verdict.title, self._verdict.reason)
        yield from _strings_in(self._reply.error)
        for turn in shown_replies(self._reply):
            yield from _strings_in([turn.text, turn.reasoning, turn.refusal, turn.note, turn.items])
            yield from _strings_in([[call.id, call.name, call.arguments] for call in turn.calls])
        if not (self._reply.choices or entry.api == "embeddings"):
            yield entry.response_text

    @cached_property
    def _reply(self) -> Decoded:
        return self._entry.reply or Decoded()

    @cached_property
    def _verdict(self) -> Verdict:
        entry = self._entry
        if entry.outcome == "rejected":
            return Verdict("bad", "Refused", entry.detail or "")
        if entry.outcome == "unmatched":
            return Verdict("warn", "No match", entry.detail or "")
        if not entry.status:
            return Verdict("warn", "Hung", "No response was sent.")
        if entry.hung:
            return Verdict("warn", "Hung", "The reply stopped, and the connection was left open.")
        if self.ending == "disconnect":
            return Verdict("warn", "Cut off", "The connection was severed before the end of the reply.")
        if entry.status >= 400 or self._reply.error:
            return Verdict("bad", "Error", str((self._reply.error or {}).get("message") or ""))
        if self.ending is None:
            return Verdict("busy", "Answering")
        if self.ending == "client_left" and not (entry.streamed and self._reply.done):
            return Verdict("warn", "Abandoned", "The client left before the end of the reply.")
        if not self._reply.done:
            if self._reply.choices and all(choice.finish_reason for choice in self._reply.choices):
                return Verdict("warn", "Not closed", "The reply is whole, but its closing event never came.")
            return Verdict("warn", "Cut off", "The stream ended before the reply was finished.")
        if self._is_malformed():
            return Verdict("warn", "Malformed", "The reply holds data that is not a JSON object.")
        return Verdict("good", "Answered")

    def _is_malformed(self) -> bool:
        if not self._reply.lossy:
            return False
        if self._entry.streamed:
            return any(event["kind"] == "malformed" for event in self._events())
        return not isinstance(parse_body(self._entry.response_bytes), dict)

    def _asked(self) -> str:
        entry = self._entry
        turns = [turn for turn in entry.transcript if turn.text]
        if not turns:
            return f"{entry.method} {entry.url or entry.path}"
        if entry.api == "embeddings":
            return f"embed: {' · '.join(turn.text for turn in turns[:_ROW_CHARACTERS])}"
        return turns[-1].text if turns[-1].role == "user" else f"{turns[-1].role}: {turns[-1].text}"

    def _result(self) -> str:
        tone, title, reason = self._verdict
        if self._entry.outcome != "answered":
            return reason
        said = ""
        for turn in shown_replies(self._reply)[:1]:
            calls = ", ".join(f"{call.name}()" for call in turn.calls)
            said = " · ".join(
                filter(None, [shortened(turn.text or turn.refusal, _ROW_CHARACTERS // 2), calls])
            )
        if tone == "good":
            return f"→ {said}" if said else self._entry.source or ""
        return ": ".join(filter(None, [title, said if tone != "bad" and said else reason]))

    def _events(self) -> list[dict[str, Any]]:
        events = self._entry.events
        described = describe_events([parse_event(event["text"].encode()) for event in events], self._reply)
        return [event | each._asdict() for event, each in zip(events, described, strict=True)]


def _as_read(text: str) -> str:
    """The filter is one line, so a line break or any other run of white space counts as one space."""
    return " ".join(text.casefold().split())


def _message(headers: dict[str, str], body: str) -> dict[str, Any]:
    """Indenting changes only the white space between tokens, so `1.0` and each escape stay as sent."""
    indented = None
    if len(body) <= _INDENTED_CHARACTERS and parse_body(body.encode()) is not None:
        indented = msgspec.json.format(body, indent=2)
    return {"headers": headers, "body": body, "indented": None if indented == body.strip() else indented}


def _strings_in(value: Any) -> Iterator[str]:
    """Every text in this JSON, and in JSON that those texts hold, such as a call's arguments."""
    left = [value]
    while left:
        value = left.pop()
        if isinstance(value, str):
            yield value
            if "\\" in value:
                left.append(parse_body(value.encode()))
        elif isinstance(value, dict | list):
            left += value.values() if isinstance(value, dict) else value
