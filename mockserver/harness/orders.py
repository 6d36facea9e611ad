"""What a test runner in another process may ask of `chat-mock control`. See docs/reference/control.md."""

from typing import Any, Literal

import msgspec
from msgspec import Struct


class _Keys(Struct, rename="camel", forbid_unknown_fields=True):
    pass


class Matching(_Keys):
    ignore: list[str] = []
    mask: list[str] = []
    normalize_ids: bool = False
    in_order: bool = False
    repeat: bool = True
    realtime: bool = False


class Begin(_Keys, tag="begin"):
    label: str


class Load(_Keys, tag="load"):
    test: str
    source: str | dict[str, Any]
    matching: Matching = msgspec.field(default_factory=Matching)
    default: bool = False  # A test may replace a default, or leave it unused.


class Cassette(_Keys, tag="cassette"):
    test: str
    file: str  # the test's
    name: str
    path: str | None = None  # None gives the test a file of its own.
    record_mode: str | None = None
    upstream: str | None = None
    matching: Matching = msgspec.field(default_factory=Matching)


class Look(_Keys, tag="look"):
    test: str


class End(_Keys, tag="end"):
    test: str
    outcome: Literal["passed", "failed", "skipped"]
    strict: bool = True
    allow_unused: bool = False
    fail_on_warnings: bool = False


class Route(_Keys, tag="route"):
    method: str
    url: str
    headers: dict[str, str] = {}
    body: str | None = None
    test: str | None = None
    leave_alone: list[str] = []


class Connect(_Keys, tag="connect"):
    host: str
    leave_alone: list[str] = []


class Late(_Keys, tag="late"):
    pass


Order = Begin | Load | Cassette | Look | End | Route | Connect | Late
