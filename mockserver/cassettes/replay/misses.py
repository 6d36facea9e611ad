"""Why no recording answers: the nearest one, and how the request differs from it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice, zip_longest
from typing import Any

from mockserver.apis import no_match
from mockserver.cassettes.replay.index import Recording
from mockserver.cassettes.replay.matching import Endpoint
from mockserver.core.exchange import Answer, Request, parse_body
from mockserver.documents.differences import ABSENT, Difference, differences, nearest

_WORD = re.compile(rb"[\w\x80-\xff]+")
_READ_BYTES = 100_000
_CLUES = 32
_RECORDINGS_PER_CLUE = 64
_SHORTLIST = 8
_COUNTED = 1000
_WITH_VALUES = 20
_COMPARED_LINES = 2000


class Misses:
    """Shortlists by a request's rarest words, so that a miss does not compare against every recording."""

    def __init__(self, recordings: Iterable[Recording], advice: str = "") -> None:
        self._advice = advice and f" {advice}"
        self._by_endpoint: dict[str, list[Recording]] = defaultdict(list)
        self._by_word: dict[tuple[str, bytes], list[Recording]] = defaultdict(list)
        for recording in recordings:
            self._by_endpoint[recording.endpoint.name].append(recording)
            for word in _words(recording.key):
                self._by_word[recording.endpoint.name, word].append(recording)

    def explain(self, request: Request, endpoint: Endpoint, key: bytes) -> Answer:
        if not self._by_endpoint:
            return no_match(request, f"Nothing is recorded for this request.{self._advice}")
        if endpoint.name not in self._by_endpoint:
            known = ", ".join(islice(self._by_endpoint, 5))
            return no_match(
                request,
                f"No recording of {endpoint.name}. The recorded endpoints include: {known}.{self._advice}",
            )
        body, words = _comparable(key), _words(key)
        shortlist = sorted(self._shortlist(endpoint, words), key=lambda each: len(words ^ _words(each.key)))
        compared = {each: _differences(each, endpoint, body) for each in shortlist}
        recording = nearest(compared)
        found = compared[recording]
        label = recording.interaction.label
        listed = _listed([part for difference in found for part in _by_line(difference)])
        message = f"No recording matches this request. The nearest is {label}, which differs at {listed}."
        if any(difference.path == "previous_response_id" for difference in found):
            message += " So it does not go on from the same response: compare the turn before it."
        if not recording.key:
            message += " Its recorder did not keep the request body, so it can only be replayed in order."
        return no_match(
            request, message + self._advice, source=label, field=found[0].path or None if found else None
        )

    def _shortlist(self, endpoint: Endpoint, words: set[bytes]) -> list[Recording]:
        holders = (self._by_word.get((endpoint.name, word)) for word in sorted(words))
        votes: Counter[Recording] = Counter()
        for recordings in sorted(filter(None, holders), key=len)[:_CLUES]:
            votes.update(dict.fromkeys(recordings[:_RECORDINGS_PER_CLUE], 1_000_000 // len(recordings)))
        voted = [recording for recording, _ in votes.most_common(_SHORTLIST)]
        return voted or self._by_endpoint[endpoint.name][:_SHORTLIST]


def _words(key: bytes) -> set[bytes]:
    """Both ends of a long body: the newest turn is near the end."""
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
