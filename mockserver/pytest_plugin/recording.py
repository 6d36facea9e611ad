"""A cassette for each test, in pytest-recording's places, recorded under `--chat-record`.

Tests may share a file: by naming it, or because `[6*2]` and `[6/2]` give one file name. Each exchange in
such a file bears its test's name, and a test only ever replaces its own, on whichever worker it runs.
"""

import os
import warnings
from collections import Counter
from collections.abc import Generator, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

import pytest

from mockserver.cassettes.interaction import CassetteError
from mockserver.cassettes.recording import owned
from mockserver.cassettes.recording.recorder import Recorder
from mockserver.cassettes.recording.upstream import Getenv
from mockserver.cassettes.replay.player import Replay
from mockserver.core.exchange import Responder
from mockserver.pytest_plugin.markers import asked_record_mode, marker_options
from mockserver.redaction import redact
from mockserver.terminal import printable
from mockserver.warnings import MockWarning

Cassette = bool | str | os.PathLike[str]

_OUTAGE = "is a recorded failure of the host. If it should not be there: pytest --chat-record=rewrite"
_RECORDED = pytest.StashKey[bool]()  # so that the sweep's reruns only replay
_USERS = pytest.StashKey[Counter[str]]()


def responder_for_test(
    request: pytest.FixtureRequest,
    stand_in_key: str,
    *,
    cassette: Cassette,
    record_mode: str | None = None,
    getenv: Getenv = os.getenv,
    **options: Any,
) -> Responder:
    """`getenv` must give the real keys and URLs. As in pytest-recording, the marker's record mode wins."""
    path = _own_path(request) if isinstance(cassette, bool) else request.path.parent / cassette
    test, mode = _test_name(request, cassette, path), record_mode or asked_record_mode(request.config)
    try:
        responder = owned.responder_for_test(
            path,
            test=test,
            shared=bool(test) and _may_be_shared(request, cassette),
            mode="none" if _RECORDED in request.node.stash else mode,
            stand_in=stand_in_key,
            getenv=getenv,
            record_with="pytest --chat-record=",
            **options,
        )
    except CassetteError as error:
        raise pytest.fail.Exception(_shown(f"chat_mock: {error}"), pytrace=False) from None
    recordings = responder.unplayed() if isinstance(responder, Recorder | Replay) else []
    if outage := next((each for each in recordings if each.retryable), None):  # shown only if the test fails
        request.node.add_report_section("setup", "chat_mock", _shown(f"{outage.label} {_OUTAGE}"))
    if isinstance(responder, Recorder):
        request.config.pluginmanager.register(_Settler(request.node, responder))
    return responder


class _Settler:
    """A plugin for as long as its test runs. The test has passed only when its teardown has too."""

    def __init__(self, item: pytest.Item, recorder: Recorder) -> None:
        self._item, self._recorder = item, recorder
        self._passed = True
        self._reported = 0
        self._unshown: pytest.TestReport | None = None  # the call's, until pytest has shown it

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if item is not self._item:
            return
        self._passed &= report.passed
        if report.when == "call":
            self._unshown = report
        if report.when == "teardown":
            report = self._unshown if self._unshown and self._passed else report
            item.config.pluginmanager.unregister(self)
            if not self._recorder.settle(self._passed) and self._passed:
                item.stash[_RECORDED] = True
            for note in dict.fromkeys(self._recorder.notes):
                self._warn(note, report)
        if failures := self._recorder.failures[self._reported :]:  # the app may have caught the error
            self._reported += len(failures)
            _fail(report, "\n".join(f"not recorded: {cause}" for cause in dict.fromkeys(failures)))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report is self._unshown:
            self._unshown = None

    def _warn(self, note: str, report: pytest.TestReport) -> None:
        try:
            warnings.warn(MockWarning(_shown(note)), stacklevel=1)
        except MockWarning:  # a filter has made it an error
            _fail(report, note)


def _fail(report: pytest.TestReport, text: str) -> None:
    if report.failed:
        report.sections.append(("chat_mock", _shown(text)))
    else:
        report.outcome, report.longrepr = "failed", _shown(f"chat_mock: {text}")
        vars(report).pop("wasxfail", None)


def _shown(text: str) -> str:
    return printable(redact(text))


def _may_be_shared(request: pytest.FixtureRequest, cassette: Cassette) -> bool:
    """Whether recordings that bear no name may be another test's, even that of a test which is not run."""
    item, options = request.node, marker_options(request.node)
    if options.get("allow_unused") or not options.get("strict", True):
        return True
    if isinstance(cassette, bool):
        return False
    if hasattr(item, "callspec") or not any("cassette" in marker.kwargs for marker in item.own_markers):
        return True
    if _USERS not in request.session.stash:
        collected = (marker_options(each).get("cassette") for each in request.session.items)
        request.session.stash[_USERS] = _by_file_name(collected)
    module = item.getparent(pytest.Module)
    if module and _USERS not in module.stash:
        module.stash[_USERS] = _by_file_name(_cassettes_below(module.obj))
    return any(node.stash[_USERS][Path(cassette).name] > 1 for node in (request.session, module) if node)


def _by_file_name(cassettes: Iterator[Any]) -> Counter[str]:
    return Counter(Path(each).name for each in cassettes if isinstance(each, str | os.PathLike))


def _cassettes_below(holder: Any) -> Iterator[Any]:
    """From the markers in a module or class. pytest collects only the tests that it was asked for."""
    marks = vars(holder).get("pytestmark", [])
    for mark in marks if isinstance(marks, list | tuple) else [marks]:
        if mark.name == "chat_mock":
            yield mark.kwargs.get("cassette")
    for name, member in vars(holder).items():
        if isinstance(member, FunctionType) or (isinstance(member, type) and name.startswith("Test")):
            yield from _cassettes_below(member) if name != "__wrapped__" else ()


def _test_name(request: pytest.FixtureRequest, cassette: Cassette, path: Path) -> str:
    """`FILE::Class::test[case]`, with the file as seen from the cassette. Empty if nobody can share it."""
    nodes = [node for node in request.node.listchain() if isinstance(node, pytest.Class | pytest.Item)]
    name = "::".join(node.name for node in nodes)
    if isinstance(cassette, bool) and "[" not in name and len(nodes) <= 2:
        return ""
    try:
        file = Path(os.path.relpath(request.path, path.parent)).as_posix()
    except ValueError:  # on another drive
        file = request.path.as_posix()
    return f"{file}::{name}"


def _own_path(request: pytest.FixtureRequest) -> Path:
    if request.config.getoption("--record-mode", "absent") == "absent":
        folder = request.path.parent / "cassettes" / request.path.stem
    else:  # pytest-recording is there, and its users may have moved the folder
        folder = Path(request.getfixturevalue("vcr_cassette_dir"))
    name = f"{request.cls.__name__}.{request.node.name}" if request.cls else request.node.name
    return folder / owned.file_name_for(name)
