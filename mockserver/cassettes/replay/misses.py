"""Why no recording answers: the nearest one, and how the request differs from it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from mockserver.apis import Reader, reader_for
from mockserver.cassettes.replay.index import Index, Recording
from mockserver.cassettes.replay.matching import Endpoint, plain_body
from mockserver.core.exchange import Request, parse_body
from mockserver.core.transcript import STORED
from mockserver.documents.differences import ABSENT, Difference, differences, nearest

_WORD = re.compile(rb"[\w\x80-\xff]+")
_READ_BYTES = 100_000
_CLUES = 32
_RECORDINGS_PER_CLUE = 64
_SHORTLIST = 8
_COUNTED = 1000
_WITH_VALUES = 20
_COMPARED_LINES = 2000


class Miss(NamedTuple):
    message: str
    source: str | None = None
    field: str | None = None


class Misses:
    """Shortlists by a request's rarest words, so that a miss does not compare against every recording."""

    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def _by_word(self) -> dict[tuple[str, bytes], list[Recording]]:
        by_word = defaultdict(list)
        for recording in self._index.recordings:
            for word in _words(recording.key):
                by_word[recording.endpoint.name, word].append(recording)
        return dict(by_word)

    def explain(
        self, request: Request, endpoint: Endpoint, key: bytes, played: Set[Recording], due: Recording | None
    ) -> Miss:
        """`due` is the recording that a replay in order would give this request."""
        by_endpoint = self._index.by_endpoint
        if not by_endpoint:
            return Miss("Nothing is recorded for this request.")
        if endpoint.name not in by_endpoint:
            known = ", ".join(islice(by_endpoint, 5))
            return Miss(f"No recording of {endpoint.name}. The recorded endpoints include: {known}.")
        body, words = _comparable(key), _words(key)
        shortlist = self._shortlist(endpoint, words, played) or self._shortlist(endpoint, words, frozenset())
        shortlist.sort(key=lambda each: len(words ^ _words(each.key)))
        compared = {each: _differences(each, endpoint, body) for each in filter(None, [due, *shortlist])}
        recording = nearest(compared)
        found, label = compared[recording], recording.interaction.label
        listed = _listed([part for difference in found for part in _by_line(difference)])
        which = "nearest" if recording in played or not played else "nearest not yet played"
        message = f"No recording matches this request. The {which} is {label}, which differs at {listed}."
        reader = reader_for(request.method, request.path)
        stored = {turn.path for turn in reader.transcript(body) if turn.role == STORED} if reader else set()
        if any(difference.path in stored for difference in found):
            message += " So it does not go on from the same response: compare the turn before it."
        if not recording.key:
            message += " Its recorder did not keep the request body, so it can only be replayed in order."
        if recording is due and _is_in_the_form_asked(recording, reader, request):
            message += " It is the next in recorded order, so in_order=True or --in-order would play it."
        return Miss(message, label, found[0].path or None if found else None)

    def _shortlist(self, endpoint: Endpoint, words: set[bytes], left_out: Set[Recording]) -> list[Recording]:
        def first(recordings: list[Recording], count: int) -> list[Recording]:
            return list(islice((each for each in recordings if each not in left_out), count))

        holders = (self._by_word.get((endpoint.name, word)) for word in sorted(words))
        votes: Counter[Recording] = Counter()
        for recordings in sorted(filter(None, holders), key=len)[:_CLUES]:
            votes.update(dict.fromkeys(first(recordings, _RECORDINGS_PER_CLUE), 1_000_000 // len(recordings)))
        voted = [recording for recording, _ in votes.most_common(_SHORTLIST)]
        return voted or first(self._index.by_endpoint[endpoint.name], _SHORTLIST)


def _is_in_the_form_asked(recording: Recording, reader: Reader | None, request: Request) -> bool:
    recorded = recording.interaction
    asked = parse_body(plain_body(request))
    return not reader or recorded.status != 200 or reader.asks_for_stream(asked) == recorded.streamed


def _words(key: bytes) -> set[bytes]:
    """A long body is read at both ends, since its newest turn is near the end."""
    return set(_WORD.findall(key[:_READ_BYTES] + b" " + key[_READ_BYTES:][-_READ_BYTES:]))


def _comparable(key: bytes) -> Any:
    tree = parse_body(key)
    return tree if tree is not None else key.decode(errors="backslashreplace") or ABSENT


def _differences(recording: Recording, endpoint: Endpoint, body: Any) -> list[Difference]:
    found = list(islice(differences(_comparable(recording.key), body), _COUNTED))
    if not recording.serves(endpoint):
        found.append(Difference("deployment", recording.endpoint.deployment, endpoint.deployment))
    return found


def _by_line(difference: Difference) -> Iterator[Difference]:
    """A long prompt may have changed in several places, and a difference shows only the first."""
    texts: Any = difference.expected, difference.actual
    if not all(isinstance(text, str) and 0 < text.count("\n") < _COMPARED_LINES for text in texts):
        yield difference
        return
    old, new = (text.split("\n") for text in texts)
    for change, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            pairs = zip_longest(old[old_start:old_end], new[start:end], fillvalue=ABSENT)
            for index, (expected, actual) in enumerate(pairs, start):
                if expected != actual:
                    place = f"{difference.path or 'body'} line {min(index, end) + 1}"
                    yield Difference(place, expected, actual)


def _listed(found: list[Difference]) -> str:
    """Past the first few, the places alone."""
    listed = "; ".join(map(str, found[:_WITH_VALUES]))
    if places := dict.fromkeys(difference.path for difference in found[_WITH_VALUES:_COUNTED]):
        listed += f"; and at {', '.join(places)}"
    return listed + (f" (only the first {_COUNTED:,} places are named)" if len(found) >= _COUNTED else "")
