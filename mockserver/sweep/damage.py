"""Each fault as a script's reply, with its twins: whole replies that say only what the fault left."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mockserver.core.cutting import inside_last_value
from mockserver.core.draft import DraftCall, DraftChoice, TokenCounts
from mockserver.core.event_stream import parse_event, split_events
from mockserver.core.exchange import parse_body
from mockserver.script.loading import load_reply
from mockserver.sweep.traffic import Exchange

Reply = dict[str, Any]

PROBE = "Lorem"
_REFUSAL = "I'm sorry, I can't help with that."
_WHOLE = ("stop", "tool_calls", "function_call")
_ENDINGS: dict[str, Reply] = {
    "cut-text": {"fault": {"end_after": "half_text"}},
    "error-event": {"fault": {"error_after": "half_text"}},
    "length-text": {"finish_reason": "length"},
    "content-filter": {"finish_reason": "content_filter"},
    "cut-arguments": {"fault": {"end_after": "half_arguments"}},
    "length-arguments": {"finish_reason": "length"},
    "broken-arguments": {},
}


@dataclass
class Twin:
    reply: Reply
    probe: Reply
    """It says something else. An app that ends the same way under this too is not passing the reply on."""
    also: Reply | None = None  # the probe with the fault's mark on it, to show whether the app reads the mark
    counted: Reply | None = None  # if the reply lacks the usage, as a cut stream does: the same with it

    @property
    def is_empty(self) -> bool:
        return self.reply.get("content") == ""

    @property
    def gist(self) -> str:
        whole = self.counted or self.reply
        if calls := whole.get("tool_calls"):
            return f"called only {calls[0]['name']}({calls[0]['arguments'][:200]})"
        text = "".join(whole.get("pieces", ()))
        return f"said only {'...' * (len(text) > 80) + text[-80:]!r}" if text else "said nothing"


@dataclass
class Damage:
    target: Exchange
    reply: Reply
    twins: list[Twin]

    @property
    def to_calls(self) -> bool:
        return "tool_calls" in self.reply


def damages(fault: str, exchanges: list[Exchange]) -> Iterator[Damage]:
    """To the first reply that can take it, for each kind of request: later ones go through the same code."""
    struck = set()
    for exchange in exchanges:
        options = exchange.prompt.options
        kind = options.api, options.stream, options.wants_json, exchange.place or tuple(options.tool_names)
        if kind in struck or not exchange.is_sound or exchange.said.choices[0].finish_reason not in _WHOLE:
            continue
        if damage := _Damager(exchange).damage(fault):
            struck.add(kind)
            if "fault" in damage.reply and options.api == "chat" and exchange.said.usage:
                damage.twins += [
                    Twin(
                        _uncounted(exchange, twin.reply), _uncounted(exchange, twin.probe), counted=twin.reply
                    )
                    for twin in damage.twins
                    if not twin.is_empty
                ]
            yield damage


class _Damager:
    def __init__(self, target: Exchange) -> None:
        self._target = target
        self._choice: DraftChoice = target.said.choices[0]
        self._options = target.prompt.options
        counts = target.said.usage or TokenCounts(prompt=20, completion=10)
        # Equal counts, or an app that merely passes them on would seem to tell the replies apart.
        self._common: Reply = {
            "usage": {"prompt_tokens": counts.prompt or 20, "completion_tokens": counts.completion},
            **({"dialect": target.reply.dialect} if target.reply.dialect else {}),
        }
        self._empty = Twin(self._reply(content=""), self._reply(content=PROBE))

    def damage(self, fault: str) -> Damage | None:
        if not self._options.stream and (fault.startswith("cut") or fault == "error-event"):
            return None  # half a JSON body fails in every client
        if fault == "rate-limit":
            return Damage(self._target, {"error": {"status": 429, "retry_after": 0.01}}, [self._empty])
        if fault == "cut-between-calls":
            return self._between_calls()
        if fault.endswith("arguments"):
            return self._in_arguments(fault)
        if self._choice.calls or len("".join(self._choice.content or ())) < 2:
            return None
        return self._refusal() if fault == "refusal" else self._in_text(fault)

    def _reply(self, **keys: Any) -> Reply:
        return keys | self._common

    def _refusal(self) -> Damage:
        marked = self._reply(content=PROBE, refusal=_REFUSAL)
        twins = [self._empty, Twin(self._reply(content=None), self._empty.probe, marked)]
        return Damage(self._target, self._reply(refusal=_REFUSAL), twins)

    def _in_text(self, fault: str) -> Damage:
        text = "".join(self._choice.content or ())
        is_json = _parsed(text) is not None
        left = text[: (is_json and inside_last_value(text)) or _halfway(text)]
        ending = _ENDINGS[fault]
        damaged = {"pieces": [left, text[len(left) :]]} if "fault" in ending else {"pieces": [left]}
        if is_json:  # cut JSON is no whole reply, and an app that refuses it has noticed
            mended = _mended(text)
            twins = [Twin(*(self._reply(pieces=[each]) for each in mended))] if mended else []
        elif "{" in left or self._options.wants_json:
            twins = []
        else:
            twins = [Twin(self._reply(pieces=[left]), self._reply(content=PROBE))]
        if "fault" in ending and self._options.api == "responses":  # many apps read only the final event
            twins.append(self._empty)
        return Damage(self._target, self._reply(**damaged, **ending), twins)

    def _in_arguments(self, fault: str) -> Damage | None:
        call = next((each for each in self._choice.calls if _mended("".join(each.arguments))), None)
        if call is None or call.custom:
            return None
        text, ending = "".join(call.arguments), _ENDINGS[fault]
        shortened, other = (self._calling(call, each) for each in _mended(text) or ())
        twins = [Twin(shortened, other)]
        if not self._requires_arguments(call.name):  # an app may fall back on none, and so on the defaults
            twins.append(Twin(self._calling(call, "{}"), shortened))
        if fault != "broken-arguments":  # an app that waits for the finish `tool_calls` drops the call
            twins.append(self._empty)
        damaged = self._calling(call, text if "fault" in ending else text[: inside_last_value(text)])
        return Damage(self._target, damaged | ending, twins)

    def _between_calls(self) -> Damage | None:
        calls = [_call(call, "".join(call.arguments)) for call in self._choice.calls]
        if len(calls) < 2:
            return None
        twin = Twin(self._reply(tool_calls=calls[:1]), self._reply(tool_calls=calls[1:]))
        damaged = self._reply(tool_calls=calls, fault={"end_after": "first_call"})
        return Damage(self._target, damaged, [twin, self._empty])

    def _calling(self, call: DraftCall, arguments: str) -> Reply:
        return self._reply(tool_calls=[_call(call, arguments)], intended=True)

    def _requires_arguments(self, name: str) -> bool:
        schemas = [
            _parsed((tool.schema or b"{}").decode()) for tool in self._options.tools if tool.name == name
        ]
        return not schemas or not isinstance(schemas[0], dict) or bool(schemas[0].get("required"))


def _uncounted(target: Exchange, reply: Reply) -> Reply:
    """An app that shows token counts has none to show after a cut. That alone is not noticing."""
    sent = (parse_body(parse_event(event).data) for event in split_events(target.bytes_of(load_reply(reply))))
    chunks = [
        chunk | {"usage": None} for chunk in sent if chunk and (chunk["choices"] or not chunk.get("usage"))
    ]
    return {"chunks": chunks, "intended": True}


def _call(call: DraftCall, arguments: str) -> Reply:
    return {"name": call.name, "arguments": arguments, "id": call.id}


def _halfway(text: str) -> int:
    """At the end of a word, where there are several."""
    middle = len(text) // 2
    space = text.rfind(" ", 0, middle + 1)
    return space if text[: max(space, 0)].strip() else middle


def _parsed(text: str) -> dict[str, Any] | list[Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict | list) else None


def _mended(text: str) -> tuple[str, str] | None:
    """JSON cut inside its last value and closed, as a lenient parser would; and the same, a little off."""
    end = inside_last_value(text) if _parsed(text) is not None else None
    if not end:
        return None
    closers: list[str] = []
    in_string = escaped = False
    for character in text[:end]:
        if in_string:
            in_string, escaped = escaped or character != '"', not escaped and character == "\\"
        elif character in "{[":
            closers.append("}" if character == "{" else "]")
        elif character in "}]":
            closers.pop()
        else:
            in_string = character == '"'
    closing = '"' * in_string + "".join(reversed(closers))
    return text[:end] + closing, text[:end] + ("x" if in_string else "7") + closing
