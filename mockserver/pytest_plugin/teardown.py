"""The verdict on a test. It comes after the teardown, since a fixture may still make requests there."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, Literal, NoReturn

import pytest
from _pytest import runner

from mockserver.harness.conversation import conversation
from mockserver.harness.mounting import JudgedMount
from mockserver.harness.outcome import verdict
from mockserver.pytest_plugin.markers import UNJUDGED, marker_options
from mockserver.pytest_plugin.variables import Variables
from mockserver.redaction import redact
from mockserver.terminal import printable
from mockserver.warnings import MockWarning

_ASKED = pytest.StashKey[bool]()
_OPT_OUT = (
    "If this is intended, use @pytest.mark.chat_mock(allow_unused=True) for a script that is left unused, "
    "or strict=False for anything."
)
_NO_SCRIPT = "This test has no script. Give it @pytest.mark.chat_mock(...), or the chat_mock fixture."
_OUTSIDE = (
    "These requests were made outside any test: at import, in a fixture that began before chat_mock, or by a "
    "thread that outlived its test. Answer them with chat_mock_server.load(...), or set "
    "chat_mock_server.strict = False."
)


class Run:
    """One run of one test."""

    def __init__(self, item: pytest.Item, beneath: Variables, *, mocked: bool) -> None:
        self.item = item
        self.mocked = mocked
        self.asked = item.stash.setdefault(_ASKED, "chat_mock" in getattr(item, "fixturenames", ()))
        self.options = marker_options(item)
        hosts = self.options.get("leave_alone", ())
        self.leave_alone = [hosts] if isinstance(hosts, str) else hosts
        self.variables = Variables(beneath)
        self.mount: JudgedMount | None = None
        self.logged: list[pytest.TestReport] = []
        self.refusals: list[str] = []
        self.ended = False
        self._reports: dict[str, pytest.TestReport] = {}
        self.passed = False

    def note(self, call: pytest.CallInfo[None], report: pytest.TestReport) -> None:
        self._reports[call.when] = report
        if call.when == "call":
            self.passed = call.excinfo is None

    def judge(self, teardown: pytest.TestReport, outside: list[str]) -> list[str]:
        """Write the verdict into the reports. Gives back the problems that must wait for another test."""
        self.ended = True
        expected_to_fail = self.item.get_closest_marker("xfail")
        if self.passed and self._reports["call"].failed and not expected_to_fail:  # another plugin failed it
            self.passed = False
        if self.item.stash.get(UNJUDGED, False):
            return []
        lines = self._failures()
        if self.mount is None or self.mount.strict:
            lines = [*dict.fromkeys(self.refusals), *lines]
        advice = [_OPT_OUT] if lines else []
        is_failing = any(report.failed for report in self._reports.values())
        # An xfail marker would excuse a failure that is not this test's.
        if outside and (is_failing or (self.passed and not expected_to_fail)):
            lines, outside = lines + outside, []
            advice.append(_OUTSIDE if self.mocked else f"{_NO_SCRIPT}\nOr else: {_OUTSIDE}")
        if lines and self.passed:
            call = self._reports["call"]
            # Another plugin may have run the test, and shown it as passed already.
            _fail_report(self.item, teardown if call in self.logged else call, lines, advice)
            lines, advice = [], []
        if failed := next((report for report in self._reports.values() if report.failed), None):
            _add_section(
                failed, "chat_mock", _shown("\n".join(lines + [each for each in advice if each != _OPT_OUT]))
            )
            _add_section(failed, "chat_mock conversation", conversation(self.mount) if self.mount else "")
        return outside

    def _failures(self) -> list[str]:
        mount = self.mount
        if mount is None:
            return []
        # A marker on a class or module also covers tests that need no model.
        needed = self.asked or mount.request_count or mount.expects_request or mount.has_own_script
        allow_unused = self.options.get("allow_unused", False) or not needed
        failures, suspect = verdict(mount, passed=self.passed, allow_unused=allow_unused)
        for each in suspect:
            line = (self.item.location[1] or 0) + 1
            try:
                warnings.warn_explicit(_shown(str(each)), type(each), str(self.item.path), line)
            except MockWarning:  # a filter has made it an error
                failures.append(f"{type(each).__name__}: {each}")
        return failures


def run_then_report(item: pytest.Item, nextitem: pytest.Item | None, after: Callable[..., Any]) -> bool:
    """As pytest runs a test, but with no report until all are made. Any other plugin's way comes first."""
    hooks = [each for each in item.ihook.pytest_runtest_protocol.get_hookimpls() if each.plugin is not runner]
    arguments = {"item": item, "nextitem": nextitem}
    for each in reversed(hooks[: [each.function for each in hooks].index(after)]):
        if each.function(*(arguments[name] for name in each.argnames)) is not None:
            return True
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for report in runner.runtestprotocol(item, log=False, nextitem=nextitem):
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True


def report_outside(last: pytest.Item, problems: list[str]) -> None:
    """No test is left to fail, so this is one more error of the last one's teardown."""
    report = pytest.TestReport.from_item_and_call(last, _failed_call("teardown", problems, [_OUTSIDE]))
    last.ihook.pytest_runtest_logreport(report=report)


def fail(lines: list[str], advice: Sequence[str] = ()) -> NoReturn:
    """pytest's summary shows only the first line, so that has the first cause."""
    pytest.fail(_shown("\n".join(["chat_mock: " + "\n  ".join(lines), *advice])), pytrace=False)


def _shown(text: str) -> str:
    return printable(redact(text))


def _failed_call(
    when: Literal["setup", "call", "teardown"], lines: list[str], advice: list[str]
) -> pytest.CallInfo[None]:
    return pytest.CallInfo.from_call(lambda: fail(lines, advice), when)


def _fail_report(item: pytest.Item, report: pytest.TestReport, lines: list[str], advice: list[str]) -> None:
    """The new report is made by the usual hook, so that xfail and other plugins see an ordinary failure."""
    call = _failed_call(report.when, lines, advice)
    call.start, call.stop, call.duration = report.start, report.stop, report.duration
    failed = item.ihook.pytest_runtest_makereport(item=item, call=call)
    vars(report).clear()
    vars(report).update(vars(failed))
    if report.failed and item.config.getoption("usepdb", False):
        item.ihook.pytest_exception_interact(node=item, call=call, report=report)


def _add_section(report: pytest.TestReport, title: str, text: str) -> None:
    """Part of the failure itself where possible, so that --show-capture=no and JUnit files keep it."""
    if not text:
        return
    if add_section := getattr(report.longrepr, "addsection", None):
        add_section(title, text)
    else:
        report.sections.append((title, text))
