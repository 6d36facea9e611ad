"""A refused request, and what a script demands of requests."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec import Struct


@dataclass(frozen=True)
class Refusal:
    check: str | None  # It is None where no script can switch the refusal off.
    message: str
    param: str | None = None
    code: str | None = None
    status: int = 400
    secret: str | None = None  # the part of the message that echoes a key
    body: bytes | None = None  # the whole error, where a host has a form of its own for it


class Policy(Struct, frozen=True, cache_hash=True):
    """What a script demands of the requests to one vendor."""

    dialect: str
    skipped: frozenset[str] = frozenset()  # the names of the checks that are off
    api_key: str | None = None
    models: tuple[str, ...] = ()
    context_window: int | None = None
    host: str | None = None  # the host whose own refusals apply

    def first(self, refusals: Iterable[Refusal]) -> Refusal | None:
        """The first refusal by a check that is on."""
        for refusal in refusals:
            if refusal.check not in self.skipped:
                return refusal
        return None
