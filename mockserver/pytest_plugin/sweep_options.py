"""The sweep's options. pytest loads this at every start, so it imports the sweep only when one is given."""

from functools import partial

import pytest

_STARTING = ("", "_only", "_strict", "_exhaustive", "_out", "_json", "_known")


def add_sweep_options(parser: pytest.Parser) -> None:
    add = parser.getgroup("chat_mock").addoption
    flag, names = (
        partial(add, action="store_true"),
        partial(add, action="append", default=[], metavar="NAMES"),
    )
    flag("--chat-sweep", help="rerun the tests under every awkward host and fault")
    names("--chat-sweep-only", help="sweep with only these variations and faults, with commas between")
    names("--chat-sweep-skip", help="leave these out of a sweep")
    flag("--chat-sweep-strict", help="sweep, and also fail on what could not be judged")
    flag("--chat-sweep-exhaustive", help="sweep every test, even one that takes the same path as another")
    add("--chat-sweep-out", metavar="DIR", help="sweep, and write a script that reproduces each finding")
    add("--chat-sweep-json", metavar="FILE", help="sweep, and write the findings as JSON")
    add("--chat-sweep-known", metavar="FILE", help="sweep, and fail only on findings that are not in FILE")
    add(
        "--chat-sweep-timeout",
        type=float,
        metavar="SECONDS",
        help="end a rerun after this long (default: 10, or five times the test's real run)",
    )
    parser.addini("chat_sweep_skip", "variations and faults to leave out of every sweep", type="args")


def start_sweep_if_asked(config: pytest.Config) -> None:
    if any(getattr(config.option, f"chat_sweep{suffix}") for suffix in _STARTING):
        from mockserver.pytest_plugin import sweeping

        sweeping.start(config)
