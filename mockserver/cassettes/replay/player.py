"""The responder that answers from recordings."""

import copy
import os
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable
from typing import Any

from mockserver.apis import READERS, no_match
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.reading import read_library
from mockserver.cassettes.replay.index import Index, Recording
from mockserver.cassettes.replay.matching import (
    ANY_ROUTE,
    BodyForm,
    Endpoint,
    Mask,
    SlowMask,
    endpoint_of,
    plain_body,
    target_of,
)
from mockserver.cassettes.replay.misses import Misses
from mockserver.cassettes.secrets import Scrubber
from mockserver.core.exchange import Answer, Request, Responder, parse_body


class Replay(Responder):
    """Answers from cassette files, or folders of them. Each instance keeps its own place in them.

    Args:
        ignore: request fields left out of matching, such as "user" or "messages[*].name".
        mask: regular expressions for text that is left out of matching, such as a timestamp.
        normalize_ids: match tool-call ids by position, for clients that make up their own.
        in_order: answer each endpoint's requests in recorded order, without comparing bodies.
        repeat: once a request's recordings are used up, give the last one again.
        realtime: wait as long as the upstream did, where the cassette has its timing.
        test: where recordings bear the name of their test, use this one's.
    """

    uses_cassette = True

    advice = ""
    """A sentence to end each miss with."""

    def __init__(
        self,
        *paths: str | os.PathLike[str],
        ignore: str | Iterable[str] = (),
        mask: Mask | Iterable[Mask] = (),
        normalize_ids: bool = False,
        in_order: bool = False,
        repeat: bool = True,
        realtime: bool = False,
        test: str = "",
        _interactions: Iterable[Interaction] = (),
    ) -> None:
        form = BodyForm(
            [ignore] if isinstance(ignore, str) else ignore,
            normalize_ids=normalize_ids,
            mask=[mask] if isinstance(mask, str | re.Pattern) else mask,
        )
        library = read_library(paths) if paths else None
        found = library.interactions if library else list(_interactions)
        if in_order or any(each.test == test for each in found):  # a renamed test may use any that match
            found = [each for each in found if each.is_for(test)]
        self.label = ", ".join(os.path.basename(os.path.normpath(path)) for path in paths)  # noqa: PTH119
        self.skipped = library.skipped if library else []
        self._index = Index(found, None if in_order else form, realtime)
        self._misses = Misses(self._index)
        self._repeat = repeat and not in_order
        self.required: Callable[[Interaction], bool] = lambda each: each.is_for(test)
        """Which recordings count as unused if they are not played."""
        self._progress = _Progress()

    @classmethod
    def of(cls, interactions: Iterable[Interaction], **matching: Any) -> "Replay":
        """From interactions that have been read already."""
        return cls(_interactions=interactions, **matching)

    def fresh(self) -> "Replay":
        """The same recordings with nothing played. It shares their index, so it costs nothing."""
        fresh = copy.copy(self)
        fresh._progress = _Progress()
        return fresh

    def respond(self, request: Request) -> Answer:
        try:
            endpoint, key, group = self._look_up(request)
        except SlowMask as error:
            return no_match(request, str(error))
        recording, is_repeat = self._progress.play(group, endpoint, key, request.host, any_host=True)
        due = self._progress.count(endpoint, self._index.by_endpoint.get(endpoint.name, []), recording)
        if recording and (self._repeat or not is_repeat):
            return recording.answer
        if recording:
            label = recording.interaction.label
            return no_match(
                request, f"Every recording for this request is used up. The last was {label}.", label
            )
        miss = self._misses.explain(request, endpoint, key, self._progress.played, due)
        return no_match(request, f"{miss.message} {self.advice}".strip(), miss.source, miss.field)

    def find(self, request: Request, *, repeat: bool = True, host: str = "") -> Recording | None:
        """Play the recording for a request, unless it is used up and a new answer may differ.

        A recorder asks the upstream again rather than repeat an error that the client is retrying,
        or a background response that it is waiting for. With a `host`, other hosts' recordings do not count.
        """
        endpoint, key, group = self._look_up(request)
        recording, is_repeat = self._progress.play(group, endpoint, key, host, any_host=False)
        if recording is None or not is_repeat:
            return recording
        may_change = recording.interaction.retryable or _is_pending(recording.interaction)
        return recording if repeat and self._repeat and not may_change else None

    def unused(self) -> list[str]:
        return [recording.summary for recording in self._unplayed()]

    def unplayed(self) -> list[Interaction]:
        return [recording.interaction for recording in self._unplayed()]

    def _unplayed(self) -> list[Recording]:
        played = self._progress.played
        return [
            each for each in self._index.recordings if each not in played and self.required(each.interaction)
        ]

    def _look_up(self, request: Request) -> tuple[Endpoint, bytes, list[Recording]]:
        target, body = target_of(request), plain_body(request)
        endpoint, key = endpoint_of(request.method, target), self._index.key(body)
        if group := self._index.by_request.get((endpoint.name, key)):
            return endpoint, key, group
        # A request that quotes the client's own key was stored without it.
        scrubber = Scrubber(target, request.headers.items(), body)
        endpoint = endpoint_of(request.method, scrubber.content(target.encode()).decode())
        key = key if scrubber.request_body == body else self._index.key(scrubber.request_body)
        redacted = Endpoint(request.method, ANY_ROUTE)
        by_request, by_endpoint = self._index.by_request, self._index.by_endpoint
        if (endpoint.name, key) not in by_request and (
            (redacted.name, key) in by_request
            or (redacted.name in by_endpoint and endpoint.name not in by_endpoint)
        ):
            endpoint = redacted
        return endpoint, key, by_request.get((endpoint.name, key), [])


class _Progress:
    """What one replay has played."""

    def __init__(self) -> None:
        self.played: set[Recording] = set()
        self._queues: dict[object, deque[Recording]] = {}  # for each request; the last one stays
        self._asked: Counter[str] = Counter()  # by endpoint
        self._out_of_order: set[str] = set()

    def play(
        self, group: list[Recording], endpoint: Endpoint, key: bytes, host: str, any_host: bool
    ) -> tuple[Recording | None, bool]:
        """A request's next recording, or else its last one, and whether that was played before.

        With `any_host`, another host's recordings will do where this host has none.
        """
        if (asked := (endpoint, key, host)) not in self._queues:
            served = [each for each in group if each.serves(endpoint)]
            own = [each for each in served if each.host in ("", host)] if host else served
            if not (own := own or (served if any_host else [])):
                return None, False
            self._queues[asked] = deque(own)
        queue = self._queues[asked]
        while len(queue) > 1 and queue[0] in self.played:
            queue.popleft()
        is_repeat = queue[0] in self.played
        self.played.add(queue[0])
        return queue[0], is_repeat

    def count(self, endpoint: Endpoint, recorded: list[Recording], got: Recording | None) -> Recording | None:
        """Note a request, and return the recording that it would get in a replay in order.

        That is None once such a replay would have given an earlier request the wrong one.
        """
        if not recorded:
            return None
        place = self._asked[endpoint.name]
        self._asked[endpoint.name] += 1
        due = recorded[place] if place < len(recorded) else None
        if got is not None and got is not due:
            self._out_of_order.add(endpoint.name)
        return None if endpoint.name in self._out_of_order else due


def _is_pending(interaction: Interaction) -> bool:
    reply = parse_body(interaction.body) if interaction.method == "GET" else None
    return any(reader.is_pending(reply) for reader in READERS)
