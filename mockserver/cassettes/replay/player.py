"""The responder that answers from recordings."""

import os
from collections.abc import Iterable
from functools import cached_property

from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.reading import Library, read_library
from mockserver.cassettes.replay.index import Group, Index, Recording
from mockserver.cassettes.replay.matching import BodyForm, Endpoint, endpoint_of
from mockserver.cassettes.replay.misses import Misses
from mockserver.cassettes.secrets import Scrubber
from mockserver.wire.errors import no_match
from mockserver.wire.exchange import Answer, Request, Responder


class Replay(Responder):
    """Answers from cassette files, or folders of them. Each instance keeps its own place in them.

    Args:
        ignore: request fields left out of matching, such as "user" or "messages[*].name".
        normalize_ids: match tool-call ids by position, for clients that make up their own.
        in_order: answer each endpoint's requests in recorded order, without comparing bodies.
        repeat: once a request's recordings are used up, give the last one again.
        realtime: wait as long as the upstream did, where the cassette has its timing.
    """

    def __init__(
        self,
        *paths: str | os.PathLike[str],
        ignore: str | Iterable[str] = (),
        normalize_ids: bool = False,
        in_order: bool = False,
        repeat: bool = True,
        realtime: bool = False,
    ) -> None:
        form = BodyForm([ignore] if isinstance(ignore, str) else ignore, normalize_ids=normalize_ids)
        library = read_library(paths) if paths else Library()
        self.label = ", ".join(os.path.basename(os.path.normpath(path)) for path in paths)  # noqa: PTH119
        self.skipped = library.skipped
        self._index = Index(library.interactions, None if in_order else form, realtime)
        self._repeat = repeat and not in_order

    def respond(self, request: Request) -> Answer:
        endpoint, key, group = self._look_up(request)
        if group and (recording := self._next(group, endpoint)):
            return recording.answer
        if group and (last := group.last(endpoint)):
            label = last.interaction.label
            return no_match(
                f"Every recording for this request is used up. The last was {label}.", source=label
            )
        return self._misses.explain(endpoint, key)

    def find(self, request: Request) -> Recording | None:
        """Play the recording for a request, if there is one that is not a failure already played.

        A recorder asks the upstream again rather than repeat an error that the client is retrying.
        """
        endpoint, _, group = self._look_up(request)
        if group is None:
            return None
        if recording := group.take(endpoint):
            return recording
        last = self._next(group, endpoint)
        return last if last and not _is_passing_failure(last.interaction) else None

    def unused(self) -> list[str]:
        return [recording.summary for recording in self._index.recordings if not recording.played]

    def _look_up(self, request: Request) -> tuple[Endpoint, bytes, Group | None]:
        url = f"{request.path}?{request.query}"
        endpoint, key = endpoint_of(request.method, url), self._index.key(request.raw)
        group = self._index.groups.get((endpoint.name, key))
        if group is None:  # a body that quotes the client's own key was stored without it
            scrubbed = Scrubber(url, request.headers.items()).content(request.raw)
            if scrubbed != request.raw:
                key = self._index.key(scrubbed)
                group = self._index.groups.get((endpoint.name, key))
        return endpoint, key, group

    def _next(self, group: Group, endpoint: Endpoint) -> Recording | None:
        return group.take(endpoint) or (group.last(endpoint) if self._repeat else None)

    @cached_property
    def _misses(self) -> Misses:
        return Misses(self._index.recordings)


def _is_passing_failure(interaction: Interaction) -> bool:
    return interaction.severed or interaction.status in (408, 409, 429) or interaction.status >= 500
