"""The `chat_mock` fixture. pytest loads this at every start, so it imports the mock only when used."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

from mockserver.pytest_plugin.sweep_options import add_sweep_options, start_sweep_if_asked

if TYPE_CHECKING:
    from mockserver.in_process import MockServer, Mount, Source
    from mockserver.pytest_plugin.session import Session

_SESSION = "chat_mock_session"
_CALL = pytest.StashKey[pytest.TestReport | None]()
_MARKER_ONLY = pytest.StashKey[bool]()
_MOUNT: pytest.StashKey[Mount] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("chat_mock").addoption(
        "--chat-record",
        choices=("none", "once", "new_episodes", "update", "rewrite", "all"),
        metavar="MODE",
        help="record cassettes: once (those that are missing), new_episodes (add new requests), update "
        "(add new requests and drop those not made), rewrite or all (afresh), or none (only replay)",
    )
    add_sweep_options(parser)
    parser.addini(
        _SESSION,
        "point OPENAI_BASE_URL at the mock before anything is imported, for clients made at import time",
        type="bool",
        default=False,
    )


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    _start_session(early_config)


def pytest_configure(config: pytest.Config) -> None:
    _start_session(config)  # if a conftest.py loaded this plugin, the hook above was missed
    config.addinivalue_line(
        "markers",
        "chat_mock(script=None, strict=True, allow_unused=False, cassette=None, sweep=True): use the mock",
    )
    start_sweep_if_asked(config)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.when == "call":
        item.stash[_CALL] = report
    if _MOUNT not in item.stash:
        return
    if report.failed:
        from mockserver.pytest_plugin.teardown import show_conversation

        show_conversation(report, item.stash[_MOUNT])
    if report.failed or report.when == "teardown":
        del item.stash[_MOUNT]  # it is shown once, and items last as long as the run


@pytest.fixture(scope="session")
def chat_mock_server(pytestconfig: pytest.Config) -> Iterator[MockServer]:
    """The one server that all `chat_mock` mounts share."""
    from mockserver.harness.mounting import server_for_tests

    if session := _session(pytestconfig):
        yield session.server
    else:
        with server_for_tests() as server:
            yield server


@pytest.fixture
def chat_mock(
    request: pytest.FixtureRequest, chat_mock_server: MockServer, monkeypatch: pytest.MonkeyPatch
) -> Iterator[Mount]:
    """This test's own mount, with OPENAI_BASE_URL and a dummy OPENAI_API_KEY pointing at it."""
    from mockserver.harness.mounting import mount_for_test
    from mockserver.harness.outcome import request_count
    from mockserver.pytest_plugin.teardown import judge, no_request_hint, watch_loads

    item, options, session = request.node, _marked_options(request), _session(request.config)
    strict, allow_unused = options.pop("strict", True), options.pop("allow_unused", False)
    for name in ("sweep", "sweep_skip"):
        options.pop(name, None)  # the sweep reads the marker itself
    item.stash[_CALL] = None  # a test may be run again
    hint = no_request_hint(session.intact if session else None)
    with mount_for_test(chat_mock_server, _source(request, options), item.nodeid) as mount:
        item.stash[_MOUNT] = mount
        mount.strict = strict
        mount._on_load = partial(_point_at, mount, monkeypatch)  # a later script may demand its own key
        mount._on_load()
        forgotten = watch_loads(mount)
        yield mount
    call = item.stash[_CALL]
    # A marker on a class or module also covers tests that need no mock.
    needed = request_count(mount) > 0 or not item.stash.get(_MARKER_ONLY, False)
    # A test that stopped early leaves replies unused, and saying so would only hide the cause.
    count_unused = call is not None and call.passed and needed and not allow_unused
    hint = hint if call and not call.skipped else None
    judge(item, mount, count_unused=count_unused, forgotten=forgotten, hint=hint)


@pytest.fixture(autouse=True)
def _chat_mock_unasked(request: pytest.FixtureRequest) -> Iterator[None]:
    """Looks after the tests that do not ask for `chat_mock`."""
    item, session = request.node, _session(request.config)
    if "chat_mock" not in request.fixturenames and item.get_closest_marker("chat_mock"):
        item.stash[_MARKER_ONLY] = True
        request.getfixturevalue("chat_mock")
    if session is None or "chat_mock" in request.fixturenames:
        yield
        return
    from mockserver.pytest_plugin.teardown import fail_without_script

    session.strays += session.new_problems()
    yield
    if (problems := session.new_problems()) and session.server.strict:
        fail_without_script(problems)


def _session(config: pytest.Config) -> Session | None:
    return config.pluginmanager.get_plugin(_SESSION)


def _start_session(config: pytest.Config) -> None:
    if config.getini(_SESSION) and _session(config) is None:
        from mockserver.pytest_plugin.session import Session

        session = Session()
        config.add_cleanup(session.close)
        config.pluginmanager.register(session, _SESSION)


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
        session = _session(request.config)
        getenv = session.real_environment().get if session else os.getenv
        return responder_for_test(request, DUMMY_KEY, getenv=getenv, **options)
    if unknown := sorted(options.keys() - {"cassette"}):
        known = "script, strict, allow_unused, sweep, sweep_skip"
        pytest.fail(f"chat_mock has no option '{unknown[0]}'. Without a cassette: {known}.", pytrace=False)
    return request.path.parent / script if isinstance(script, str | os.PathLike) else script
