"""What every protocol type shares."""

from typing import ClassVar

from msgspec import Struct


class Shape(Struct, forbid_unknown_fields=True, kw_only=True):
    """A JSON object with a closed set of keys."""

    feature: ClassVar[str | None] = None

    def needs(self) -> set[str]:
        """The features an adapter must declare before it is sent this object."""
        return {self.feature} if self.feature else set()


class Usage(Shape, kw_only=True):
    """Token counts, as the implementation reports them to its caller."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
