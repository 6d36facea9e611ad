"""Replies with embeddings are not played back. The test's mock gives each afresh, and it is varied then."""

from collections.abc import Awaitable
from dataclasses import dataclass, field

from mockserver.apis import reader_for
from mockserver.apis.embeddings import EmbeddingsReader
from mockserver.core.change import HttpReply, Variation
from mockserver.core.exchange import Answer, Request
from mockserver.sweep.places import Place
from mockserver.taps.calls import without_framing


def asks_for_embeddings(method: str, path: str) -> bool:
    return isinstance(reader_for(method, path), EmbeddingsReader)


@dataclass
class Target:
    """The first request whose reply a variation would change."""

    variation: Variation
    request: Request = field(repr=False)
    url: str = field(repr=False)
    place: Place | None


@dataclass
class Embeddings:
    """Those of one run."""

    notes_targets: bool = False
    variation: Variation | None = None
    varied: bool = False  # whether a reply has been given to the variation
    targets: dict[str, Target] = field(default_factory=dict)

    def passed_on(self, request: Request, url: str, reply: HttpReply, place: Place | None) -> Answer | None:
        """The answer to send in place of the reply, if there is one."""
        reader = reader_for(request.method, request.path)
        if reply.status != 200 or not isinstance(reader, EmbeddingsReader):
            return None
        for name, each in reader.changes.items() if self.notes_targets else ():
            if name not in self.targets and each.reframe and each.reframe(reply) != reply:
                self.targets[name] = Target(each, request, url, place)
        if not self.variation or not self.variation.reframe:
            return None
        self.varied = True
        return Answer(200, without_framing(reply.headers), self.variation.reframe(reply).pieces)

    def served(self, request: Request, answer: Answer | Awaitable[Answer]) -> Answer | Awaitable[Answer]:
        """As `passed_on`, at our own server."""
        if not isinstance(answer, Answer) or not isinstance(answer.pieces, list):
            return answer
        reply = HttpReply(answer.status, answer.headers, b"".join(data for _, data in answer.pieces))
        return self.passed_on(request, request.url or "", reply, None) or answer
