"""The `chat_mock` fixture. pytest loads this at every start, so it imports the mock only when used."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from mockserver.in_process import MockServer, Mount, Source

_PASSED = pytest.StashKey[bool]()
_OPT_OUT = "If this is intended, use @pytest.mark.chat_mock(strict=False), or set chat_mock.strict = False."


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("chat_mock").addoption(
        "--chat-record",
        choices=("none", "once", "new_episodes", "update", "rewrite", "all"),
        metavar="MODE",
        help="record cassettes: once (those that are missing), new_episodes (add new requests), update "
        "(add new requests and drop those not made), rewrite or all (afresh), or none (only replay)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "chat_mock(script=None, strict=True, allow_unused=False, cassette=None): set up the fixture",
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.when == "call":
        item.stash[_PASSED] = report.passed


@pytest.fixture(scope="session")
def chat_mock_server() -> Iterator[MockServer]:
    """The one server that all `chat_mock` mounts share."""
    from mockserver.in_process import MockServer

    with MockServer() as server:
        yield server


@pytest.fixture
def chat_mock(
    request: pytest.FixtureRequest, chat_mock_server: MockServer, monkeypatch: pytest.MonkeyPatch
) -> Iterator[Mount]:
    """This test's own mount, with OPENAI_BASE_URL and a dummy OPENAI_API_KEY pointing at it."""
    options = _marked_options(request)
    strict, allow_unused = options.pop("strict", True), options.pop("allow_unused", False)
    with chat_mock_server.mount(_source(request, options), label=request.node.nodeid) as mount:
        mount.strict = strict
        mount._on_load = partial(_point_at, mount, monkeypatch)  # a later script may demand its own key
        mount._on_load()
        yield mount
    # A test that stopped early leaves replies unused, and saying so would only hide the cause.
    unused = mount.unused_replies if not allow_unused and request.node.stash.get(_PASSED, False) else []
    if mount.strict and (mount.problems or unused):
        from mockserver.terminal import printable

        lines = [*mount.problems, *(f"never given: {reply}" for reply in unused[:20])]
        pytest.fail(printable("\n  ".join(["chat_mock:", *lines]) + f"\n{_OPT_OUT}"), pytrace=False)


def _point_at(mount: Mount, monkeypatch: pytest.MonkeyPatch) -> None:
    for name, value in mount.environment.items():
        monkeypatch.setenv(name, value)


def _marked_options(request: pytest.FixtureRequest) -> dict[str, Any]:
    """The nearest marker wins, option by option."""
    options: dict[str, Any] = {}
    for marker in request.node.iter_markers("chat_mock"):
        options = dict(zip(("script",), marker.args, strict=False)) | marker.kwargs | options
    return options


def _source(request: pytest.FixtureRequest, options: dict[str, Any]) -> Source:
    script: Source = options.pop("script", None)
    if options.get("cassette"):
        from mockserver.in_process import DUMMY_KEY
        from mockserver.pytest_plugin.recording import responder_for_test

        if script is not None:
            pytest.fail("chat_mock takes a script or a cassette, not both.", pytrace=False)
        return responder_for_test(request, DUMMY_KEY, **options)
    if unknown := sorted(options.keys() - {"cassette"}):
        message = f"chat_mock has no option '{unknown[0]}'. Without a cassette: script, strict, allow_unused."
        pytest.fail(message, pytrace=False)
    return request.path.parent / script if isinstance(script, str | os.PathLike) else script
