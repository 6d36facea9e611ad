"""Recordings by request, so that finding one costs the same however many there are."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.matching import BodyForm, Endpoint, endpoint_of
from mockserver.core.exchange import Answer, Ending, parse_body
from mockserver.documents.differences import show

_BODILESS = (204, 304)


@dataclass(eq=False)
class Recording:
    interaction: Interaction
    endpoint: Endpoint
    key: bytes
    realtime: bool
    played: bool = False

    def serves(self, endpoint: Endpoint) -> bool:
        """A deployment counts only when both sides name one."""
        ours = self.endpoint.deployment
        return ours == endpoint.deployment or ours is None or endpoint.deployment is None

    @cached_property
    def summary(self) -> str:
        line = f"{self.interaction.label}: {self.endpoint.name}"
        match parse_body(self.interaction.request_body):
            case (
                {"messages": [*_, {"content": said}]}
                | {"input": [*_, {"content": said} | {"output": said}]}
                | {"input": said}
            ):
                return f"{line} {show(said)}"
        return line

    @cached_property
    def answer(self) -> Answer:
        recorded = self.interaction
        headers = [(name.encode(), value.encode()) for name, value in recorded.headers]
        events = [] if recorded.status in _BODILESS else recorded.events
        if events and not (recorded.streamed or recorded.severed):
            headers.append((b"content-length", b"%d" % len(recorded.body)))
        first, *gaps = _waits(recorded.arrivals if self.realtime else (), len(events))
        return Answer(
            recorded.status,
            headers,
            list(zip([0.0, *gaps], events, strict=False)),
            ending=Ending.DISCONNECT if recorded.severed else Ending.COMPLETE,
            delay=first,
            source=recorded.label,
        )


def _endpoint(interaction: Interaction) -> Endpoint:
    return endpoint_of(interaction.method, interaction.asked_at or interaction.url)


def _waits(arrivals: tuple[float, ...], count: int) -> list[float]:
    """The wait before each event. Events that someone added to the file by hand have none."""
    waits = [max(0.0, later - earlier) for earlier, later in pairwise((0.0, *arrivals))]
    return [*waits, *[0.0] * (count + 1)]


@dataclass
class Group:
    """The recordings of one request, in order."""

    recordings: list[Recording] = field(default_factory=list)
    waiting: deque[Recording] = field(default_factory=deque)

    def take(self, endpoint: Endpoint) -> Recording | None:
        for recording in self.waiting:
            if recording.serves(endpoint):
                self.waiting.remove(recording)
                recording.played = True
                return recording
        return None

    def last(self, endpoint: Endpoint) -> Recording | None:
        for recording in reversed(self.recordings):
            if recording.serves(endpoint):
                return recording
        return None


class Index:
    def __init__(self, interactions: Iterable[Interaction], form: BodyForm | None, realtime: bool) -> None:
        """Without a `form`, bodies are not compared."""
        self._form = form
        self.recordings = [
            Recording(each, endpoint, self.key(endpoint, each.request_body), realtime)
            for each in interactions
            for endpoint in [_endpoint(each)]
        ]
        self.groups: dict[tuple[str, bytes], Group] = {}
        for recording in self.recordings:
            group = self.groups.setdefault((recording.endpoint.name, recording.key), Group())
            group.recordings.append(recording)
            group.waiting.append(recording)

    def key(self, endpoint: Endpoint, body: bytes) -> bytes:
        return self._form.key(body, endpoint.reader) if self._form else b""
