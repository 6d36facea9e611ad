"""Recordings by request, so that finding one costs the same however many there are. Nothing here changes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from mockserver.apis import reader_for
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.matching import BodyForm, Endpoint, endpoint_of, host_of
from mockserver.core.exchange import Answer, Ending, parse_body
from mockserver.documents.differences import show

_BODILESS = (204, 304)


@dataclass(eq=False)
class Recording:
    interaction: Interaction
    endpoint: Endpoint
    key: bytes
    realtime: bool

    def serves(self, endpoint: Endpoint) -> bool:
        """A deployment counts only when both sides name one."""
        ours = self.endpoint.deployment
        return ours == endpoint.deployment or ours is None or endpoint.deployment is None

    @cached_property
    def host(self) -> str:
        return host_of(self.interaction.url)

    @cached_property
    def summary(self) -> str:
        line = f"{self.interaction.label}: {self.endpoint.name}"
        reader = reader_for(self.interaction.method, self.endpoint.route)
        turns = reader.transcript(parse_body(self.interaction.request_body)) if reader else []
        return f"{line} {show(turns[-1].text)}" if turns and turns[-1].text else line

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


def _waits(arrivals: tuple[float, ...], count: int) -> list[float]:
    """The wait before each event. Events that someone added to the file by hand have none."""
    waits = [max(0.0, later - earlier) for earlier, later in pairwise((0.0, *arrivals))]
    return [*waits, *[0.0] * (count + 1)]


class Index:
    def __init__(self, interactions: Iterable[Interaction], form: BodyForm | None, realtime: bool) -> None:
        """Without a `form`, bodies are not compared."""
        self._form = form
        self.recordings: list[Recording] = []
        by_endpoint, by_request = defaultdict(list), defaultdict(list)
        for each in interactions:
            endpoint = endpoint_of(each.method, each.asked_at or each.url)
            recording = Recording(each, endpoint, self.key(each.request_body), realtime)
            self.recordings.append(recording)
            by_endpoint[endpoint.name].append(recording)
            by_request[endpoint.name, recording.key].append(recording)
        self.by_endpoint: dict[str, list[Recording]] = dict(by_endpoint)
        self.by_request: dict[tuple[str, bytes], list[Recording]] = dict(by_request)

    def key(self, body: bytes) -> bytes:
        return self._form.key(body) if self._form else b""
