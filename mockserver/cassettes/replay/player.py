"""The responder that answers from recordings."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from mockserver.apis import no_match
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.reading import read_library
from mockserver.cassettes.replay.index import Group, Index, Recording
from mockserver.cassettes.replay.matching import (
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
        self._repeat = repeat and not in_order
        self._test = test

    @classmethod
    def of(cls, interactions: Iterable[Interaction], **matching: Any) -> "Replay":
        """From interactions that have been read already."""
        return cls(_interactions=interactions, **matching)

    def respond(self, request: Request) -> Answer:
        try:
            endpoint, key, group = self._look_up(request)
        except SlowMask as error:
            return no_match(request, str(error))
        if group and (recording := self._next(group, endpoint)):
            return recording.answer
        if group and (last := group.last(endpoint)):
            label = last.interaction.label
            return no_match(
                request, f"Every recording for this request is used up. The last was {label}.", source=label
            )
        return self._misses.explain(request, endpoint, key)

    def find(self, request: Request, *, repeat: bool = True) -> Recording | None:
        """Play the recording for a request, unless it is used up and a new answer may differ.

        A recorder asks the upstream again rather than repeat an error that the client is retrying,
        or a background response that it is waiting for.
        """
        endpoint, _, group = self._look_up(request)
        if group is None:
            return None
        if recording := group.take(endpoint):
            return recording
        last = self._next(group, endpoint) if repeat else None
        return last if last and not (last.interaction.may_pass or _is_pending(last.interaction)) else None

    def unused(self) -> list[str]:
        return [recording.summary for recording in self._unplayed()]

    def unplayed(self) -> list[Interaction]:
        return [recording.interaction for recording in self._unplayed()]

    def _unplayed(self) -> list[Recording]:
        return [
            each for each in self._index.recordings if not each.played and each.interaction.is_for(self._test)
        ]

    def _look_up(self, request: Request) -> tuple[Endpoint, bytes, Group | None]:
        target, body = target_of(request), plain_body(request)
        endpoint = endpoint_of(request.method, target)
        key = self._index.key(endpoint, body)
        group = self._index.groups.get((endpoint.name, key))
        if group is None:  # a request that quotes the client's own key was stored without it
            scrubber = Scrubber(target, request.headers.items(), body)
            endpoint = endpoint_of(request.method, scrubber.content(target.encode()).decode())
            key = key if scrubber.request_body == body else self._index.key(endpoint, scrubber.request_body)
            group = self._index.groups.get((endpoint.name, key))
        return endpoint, key, group

    def _next(self, group: Group, endpoint: Endpoint) -> Recording | None:
        return group.take(endpoint) or (group.last(endpoint) if self._repeat else None)

    @cached_property
    def _misses(self) -> Misses:
        return Misses(self._index.recordings, self.advice)


def _is_pending(interaction: Interaction) -> bool:
    reply = parse_body(interaction.body) if interaction.method == "GET" else None
    return isinstance(reply, dict) and reply.get("status") in ("queued", "in_progress")
