"""How one run ended, and whether two runs ended alike."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from mockserver.sweep.places import Place
from mockserver.sweep.traffic import Traffic

Seen = dict[str, str]
OUTPUT = ("stdout", "stderr", "log", "warnings", "logged", "stored")
CARRIED = "~"
"""Starts the key of what may be a mere copy of the reply, which shows the damage though nothing read it."""
UNREAD = "unread"  # the key for the name of a written file that cannot be compared

_CLOCK = re.compile(r"\b\d\d:\d\d:\d\d(?:[.,]\d+)?|\b1\d{9}(?:\d{3})?\b|\b0x[0-9a-fA-F]{6,}|/_m/\w+")
_DURATION = re.compile(r"\b\d+(?:\.\d+)? ?m?s\b|\b\d+\.\d+")
_NO_VALUE = ("None", "null", "undefined")
_TROUBLE = re.compile(r"err|fail|invalid|bad|malformed|exception", re.IGNORECASE)
_KEY = re.compile(r"\w+['\"]?:")  # a wrapper's, which an error would have too
_TOKEN = re.compile(r"\w+|\S")


@dataclass
class Outcome:
    ending: Literal["passed", "unmet", "failed", "raised", "hung", "skipped"]
    """`unmet` is the fixture's objection, `failed` is the test's, and `raised` is an error from the app."""
    error: str = ""
    place: Place | None = None
    seen: Seen = field(default_factory=dict)  # the output, and the variables of a test that failed


@dataclass
class Run:
    outcome: Outcome
    traffic: Traffic

    @cached_property
    def seen(self) -> Seen:
        """All that shows what the app did. The order of its requests may be chance, so it is left out."""
        outcome, conversations = self.outcome, sorted(asked.conversation for asked in self.traffic.requests)
        turns = [turn for conversation in conversations for turn in conversation]
        seen = outcome.seen | {
            "ending": f"{outcome.ending} {outcome.place.number if outcome.place else ''}",
            "requests": str(len(conversations)),
            "said": "\n".join(text for role, text in turns if role not in ("tool", "function")),
            "results": "\n".join(text for role, text in turns if role in ("tool", "function")),
        }
        return {key: _untimed(text) if key in OUTPUT else _CLOCK.sub("", text) for key, text in seen.items()}


def _untimed(output: str) -> str:
    """Tests that run side by side print in any order."""
    return "\n".join(sorted(_CLOCK.sub("", _DURATION.sub("", output)).splitlines()))


def differences(seen: Seen, twin: Seen, again: Seen) -> set[str]:
    """Where `seen` differs from `twin` by more than `twin` does from a second run of itself."""
    keys = seen.keys() | (twin.keys() & again.keys())
    return {key for key in keys if _differs(seen.get(key, ""), twin.get(key, ""), again.get(key, ""))}


def own(seen: Seen) -> Seen:
    return {key: text for key, text in seen.items() if not key.startswith(CARRIED)}


def runs_alike(result: str, first: str, second: str) -> bool:
    """Whether a tool's result is its usual one, with at most another word in place of the argument."""
    ours, theirs = (re.split(r"(\w+)", each) for each in (first, second))
    if len(ours) != len(theirs) or ours == theirs or _TROUBLE.search(result):
        return False
    pairs = list(zip(ours, theirs, strict=True))
    usual = _KEY.sub("", "".join(a for a, b in pairs if a == b))
    pattern = "".join(re.escape(a) if a == b else r"\w*" for a, b in pairs)
    return bool(words(usual) and re.fullmatch(pattern, result))


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def says_more(seen: Seen, twin: Seen, again: Seen) -> bool:
    """Whether it has a word that the twin lacks. Numbers are no words."""
    ours, first, second = (
        {(key, word) for key, text in each.items() for word in words(text) if word.isalpha()}
        for each in (seen, twin, again)
    )
    return any(word not in _NO_VALUE for _, word in ours - first - second)


def without(seen: Seen, word: str) -> Seen:
    """The words that are left when one is taken out. Having no value counts as having an empty one."""
    left = {
        key: [w for w in words(text.replace(word, " ")) if w not in _NO_VALUE] for key, text in seen.items()
    }
    return {key: " ".join(kept) for key, kept in left.items() if key != "message"}


def _differs(text: str, twin: str, again: str) -> bool:
    if text in (twin, again) or twin == again:
        return text not in (twin, again)
    ours, first, second = (set(_TOKEN.findall(each)) for each in (text, twin, again))
    steady = first & second
    return not steady <= ours or len(ours) > max(len(first), len(second))
