"""The recordings that a test starts with."""

from functools import cached_property
from typing import Any

from mockserver.apis.history import History
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.player import Replay
from mockserver.core.exchange import parse_body


class Known:
    def __init__(self, interactions: list[Interaction], matching: dict[str, Any]) -> None:
        self.interactions, self.matching = interactions, matching
        self._replay = Replay.of(interactions, **matching)

    def replay(self) -> Replay:
        """With nothing played yet."""
        return self._replay.fresh()

    @cached_property
    def history(self) -> History:
        history = History()
        for each in self.interactions:
            history.add(each.method, each.url, each.request_body, each.body)
        return history

    def conversations_in(self, some: list[Interaction]) -> set[str]:
        named = (self.history.conversations_in(each.url, parse_body(each.request_body)) for each in some)
        return set().union(*named)


_latest: list[Known] = []


def known(interactions: list[Interaction], matching: dict[str, Any]) -> Known:
    """Tests that share a file without names all start with the same recordings, which are indexed once."""
    if not (_latest and (_latest[0].interactions, _latest[0].matching) == (interactions, matching)):
        _latest[:] = [Known(interactions, matching)]
    return _latest[0]
