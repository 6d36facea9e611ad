"""A mount's traffic as text, for the report of a test that failed."""

from collections.abc import Iterator

from mockserver.core.draft import Decoded
from mockserver.core.transcript import ToolCall, Turn, reply_turns
from mockserver.in_process import Mount
from mockserver.redaction import credentials_in, redact, redact_body, without_fields
from mockserver.server.entry import Entry
from mockserver.terminal import printable

_EXCHANGES = 10
_TURNS = 20
_CHARACTERS = 600


def conversation(mount: Mount) -> str:
    """Each request, with the turns that the one before it did not hold, and its reply."""
    entries = mount.requests[-_EXCHANGES:]
    lines = [f"(earlier requests: {entries[0].number - 1})"] if entries and entries[0].number > 1 else []
    previous: list[str] = []
    for entry in entries:
        turns = _turns(entry)
        shared = len(previous) if len(turns) > len(previous) and turns[: len(previous)] == previous else 0
        skipped = max(shared, len(turns) - _TURNS)
        lines.append(_line(f"{entry.number}. {entry.summary()}"))
        if skipped:
            lines.append(f"  (earlier turns: {skipped})")
        lines += [_line(f"  > {turn}") for turn in turns[skipped:]]
        lines += [_line(f"  < {part}") for part in _reply(entry)]
        previous = turns
    return printable("\n".join(lines))


def _turns(entry: Entry) -> list[str]:
    """The body as it is, where it holds no conversation."""
    return list(map(_turn, entry.transcript)) or (
        [redact_body(entry.raw).decode(errors="replace")] if entry.raw else []
    )


def _turn(turn: Turn) -> str:
    speaker = (
        turn.role + (f" {turn.name}" if turn.name else "") + (f" [{turn.call_id}]" if turn.call_id else "")
    )
    parts = [turn.text, *(f"({kind})" for kind in turn.attachments)]
    parts += map(_call, turn.calls)
    return f"{speaker}: {' '.join(filter(None, parts))}"


def _call(call: ToolCall) -> str:
    return f"{call.name}({call.arguments}) [{call.id}]"


def _reply(entry: Entry) -> Iterator[str]:
    if entry.outcome != "answered":
        return  # its summary has the reason
    reply, sent = entry.reply or Decoded(), without_fields(entry.response_bytes, credentials_in(entry.raw))
    yield from list(_said(reply)) or filter(None, [sent.decode(errors="replace")])
    if reply.choices and not reply.done:
        yield "(the stream has no closing event)"
    if entry.ending != "complete":
        yield {None: "(still open)", "client_left": "(the client left)"}.get(entry.ending, "(disconnected)")


def _said(reply: Decoded) -> Iterator[str]:
    for turn in reply_turns(reply):
        if turn.text:
            yield f"assistant: {turn.text}"
        if turn.refusal:
            yield f"assistant refuses: {turn.refusal}"
        yield from (f"assistant: {_call(call)}" for call in turn.calls)
        if turn.finish_reason not in (None, "stop", "tool_calls"):
            yield f"(finish reason: {turn.finish_reason})"
    if reply.error:
        yield f"error: {reply.error.get('message', reply.error)}"


def _line(text: str) -> str:
    text = redact(text)
    if len(text) > _CHARACTERS + 50:
        half = _CHARACTERS // 2
        text = f"{text[:half]} [{len(text) - _CHARACTERS:,} characters left out] {text[-half:]}"
    return text.replace("\n", "\n      ")
