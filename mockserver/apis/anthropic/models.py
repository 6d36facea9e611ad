"""What is known of Claude's models. A name that does not say its version passes every check."""

import re
from functools import lru_cache
from typing import NamedTuple

SNAPSHOTS = {
    "claude-opus-4-5": "claude-opus-4-5-20251101",
    "claude-haiku-4-5": "claude-haiku-4-5-20251001",
    "claude-sonnet-4-5": "claude-sonnet-4-5-20250929",
    "claude-opus-4-1": "claude-opus-4-1-20250805",
    "claude-sonnet-4-0": "claude-sonnet-4-20250514",
    "claude-3-opus-latest": "claude-3-opus-20240229",
}
LISTED = (
    *("claude-opus-5", "claude-sonnet-5", "claude-fable-5", "claude-opus-4-8", "claude-opus-4-7"),
    *("claude-sonnet-4-6", "claude-opus-4-6", *list(SNAPSHOTS.values())[:3]),
)

_NAME = re.compile(r"claude-(?:[a-z]+-)?(\d)(?:[-.](\d))?(?:-(?:opus|sonnet|haiku))?(?:-\d{8}|-latest)?")


class Model(NamedTuple):
    version: tuple[int, int] | None

    def since(self, major: int, minor: int) -> bool:
        return self.version is not None and self.version >= (major, minor)

    def before(self, major: int, minor: int) -> bool:
        return self.version is not None and self.version < (major, minor)

    @property
    def thinks_unasked(self) -> bool:
        return self.since(5, 0)

    @property
    def hides_thinking(self) -> bool:
        """Whether its thinking blocks have no text unless the request asks for a summary."""
        return self.since(4, 7)


@lru_cache(maxsize=64)
def model_named(name: str) -> Model:
    found = _NAME.fullmatch(name)
    return Model((int(found[1]), int(found[2] or 0)) if found else None)
