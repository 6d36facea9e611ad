"""A change to a reply: a variation, which puts it another way, or a fault, which damages it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from mockserver.core.editing import Editor
from mockserver.core.exchange import Ending, Headers, Piece

PAUSE = 0.002  # Some clients join writes that arrive together.


@dataclass(frozen=True)
class HttpReply:
    """A whole reply, whoever sent it. The body is not compressed."""

    status: int
    headers: Headers = field(hash=False, repr=False)
    body: bytes = field(repr=False)
    ending: Ending = Ending.COMPLETE
    splits: tuple[int, ...] = ()  # the offsets at which a read must end

    @property
    def pieces(self) -> list[Piece]:
        edges = pairwise([0, *self.splits, len(self.body)])
        return [(PAUSE if start else 0.0, self.body[start:end]) for start, end in edges]

    @property
    def content_type(self) -> str:
        types = (value for name, value in self.headers if name.lower() == b"content-type")
        return next(types, b"").decode("latin-1")


@dataclass(frozen=True)
class Hosts:
    """Who sends a change."""

    text: str
    names: tuple[str, ...] | None = None  # as a script's `host` names them; None for any host


@dataclass(frozen=True, kw_only=True)
class Change:
    name: str
    sent: str
    hosts: Hosts
    fix: str
    needs: str  # what a test's traffic must have for the change to be tried
    causes: tuple[str, ...] = ()  # Changes that share a cause tend to show the same bug.
    default: bool = True  # False if it is tried only when it is named

    def can_happen_on(self, host: str | None) -> bool:
        """None stands for a host that we do not know."""
        return self.hosts.names is None or host in self.hosts.names


@dataclass(frozen=True, kw_only=True)
class Variation(Change):
    """It has `edit`, for what the reply's JSON holds, or `reframe`, for how a stream is sent."""

    edit: Callable[[Editor], None] | None = None
    reframe: Callable[[HttpReply], HttpReply] | None = None
    applies: Callable[[Editor], bool] | None = None
    """Whether a host would answer this request so. A script that names the variation gets it regardless."""


@dataclass(frozen=True)
class Control:
    """A healthy reply. An app that ends the same way under the fault has taken the one for the other."""

    reply: HttpReply  # It says just what the fault left, and is properly finished.
    summary: str  # completes "as if the model had ..."
    empty: bool = False  # whether `reply` says nothing at all


@dataclass(frozen=True)
class Damage:
    reply: HttpReply
    controls: Callable[[], Iterable[Control]]


Edited = Callable[..., HttpReply]
"""Applies the functions that it is given, in turn, to an Editor of a fresh copy of the reply."""


@dataclass(frozen=True, kw_only=True)
class Fault(Change):
    damage: Callable[[Editor, Edited], Damage | None]
    target: Literal["text", "calls", "request"]
    silent: str  # the title of a finding, if the app takes no notice
    silent_if_empty: str = ""  # the same, if the app makes an empty answer of it
    signs: tuple[
        str, ...
    ] = ()  # An app that hands one of these values to its caller has passed the fault on.
    retry: Literal["right", "wrong"] = "right"  # It is wrong if the same request can only fail again.
    retry_after: float | None = None  # the seconds for which the reply asks a client to wait


def by_name(*changes: Change) -> dict[str, Change]:
    return {change.name: change for change in changes}
