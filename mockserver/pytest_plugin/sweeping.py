"""`--chat-sweep`. The reruns come after all the real tests, so that they cannot change any test's result."""

import os
import shlex
import time
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pytest

from mockserver.pytest_plugin.rerunning import Rerunner
from mockserver.sweep.changes import chosen, names_in
from mockserver.sweep.effects import trace_sqlite
from mockserver.sweep.judging import Finding, FirstRun, Sweep
from mockserver.sweep.places import short_path
from mockserver.sweep.report import KEY, Report, mark
from mockserver.sweep.traffic import Traffic
from mockserver.terminal import printable

_CHANNEL = "chat_sweep"
_UNSAFE = "It loads a Recorder or another object of its own, which might call an upstream."
_NOTHING = "Nothing was swept: no test that passed got a reply from the mock."


class Sweeper:
    """Runs the sweep in each process that runs tests."""

    def __init__(self, config: pytest.Config, changes: list[str], publish: Callable[[Any], None]) -> None:
        self._config = config
        self._changes = changes
        self._publish = publish
        self._passed: dict[pytest.Item, FirstRun | None] = {}  # None where a rerun is not safe
        self._clean = True
        self._rerunner: Rerunner | None = None
        self._last: pytest.Item | None = None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            try:
                self._changes_for(item)
            except (ValueError, TypeError) as error:
                raise pytest.UsageError(f"{item.nodeid}: sweep_skip: {error}") from None

    @pytest.hookimpl(hookwrapper=True, specname="pytest_runtest_protocol")
    def pytest_watch_first_run(self, item: pytest.Item) -> Generator[None, Any, None]:
        if self._rerunner or self._last or not self._changes_for(item):
            yield
            return
        traffic, started, self._clean = Traffic(first=True), time.monotonic(), True
        with traffic.intercepting():
            yield
        if self._clean and traffic.requests:
            first = FirstRun([asked.conversation for asked in traffic.requests], time.monotonic() - started)
            recorded = _marked(item, "cassette", None)  # so its recorder gives way to a replay
            self._passed[item] = first if recorded or not traffic.unsafe else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        if self._rerunner:
            self._rerunner.protocol()
            return True
        if nextitem is not None:
            return None
        # The session's fixtures must outlast the last test: a client may have been made with their URL.
        self._last = item
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
        return True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if self._rerunner:
            self._rerunner.note(call, report)
        else:
            self._clean &= report.passed and not hasattr(report, "wasxfail")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        result = yield
        try:
            if result.excinfo is None and not (session.shouldfail or session.shouldstop):
                self._sweep()
                self._end_session_fixtures()
        except BaseException as error:
            result.force_exception(error)

    def _sweep(self) -> None:
        option, items = self._config.option, list(self._passed)
        self._publish(len(items))
        with pytest.MonkeyPatch.context() as patch:
            for name in ("chat_record", "record_mode"):
                patch.setattr(option, name, "none", raising=False)
            for item, first in self._passed.items():
                _tear_down(item.session, item)
                if first is None:
                    self._publish(Finding(item.nodeid, "", "unchecked", _UNSAFE))
                else:
                    self._rerunner = Rerunner(item)
                    sweep = Sweep(
                        self._rerunner, first, option.chat_sweep_timeout, bool(option.chat_sweep_out)
                    )
                    for finding in sweep.findings(self._changes_for(item)):
                        self._publish(finding)
                self._rerunner = None
                self._publish(item.nodeid)

    def _end_session_fixtures(self) -> None:
        """What goes wrong here is the last test's, as it is without the sweep."""
        if self._last:
            call = _tear_down(self._last.session, None)
            if call.excinfo:
                report = pytest.TestReport.from_item_and_call(self._last, call)
                self._last.ihook.pytest_runtest_logreport(report=report)

    def _changes_for(self, item: pytest.Item) -> list[str]:
        skipped = names_in(_marked(item, "sweep_skip", ()))
        return [name for name in self._changes if name not in skipped] if _marked(item, "sweep", True) else []


class Reporter:
    """Shows progress and the report. Under xdist, the workers send it what they find."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        option = config.option
        self._report = Report(
            self._rerun,
            _use,
            "--chat-sweep-strict",
            option.chat_sweep_strict,
            verbose=option.verbose > 0,
            folder=config.invocation_params.dir,
        )
        self._marks: dict[str, list[tuple[str, str]]] = {}
        self._live = config.getoption("dist", "no") == "no"  # only one test is swept at a time
        self._expected = self._done = 0
        self._interrupted = False

    @property
    def _terminal(self) -> Any:
        return self._config.pluginmanager.get_plugin("terminalreporter")

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        channel = node.workerinput[_CHANNEL] = node.gateway.newchannel()
        channel.setcallback(lambda sent: self.take(msgspec.convert(sent, Finding | int | str)))

    def take(self, news: Finding | int | str) -> None:
        """A count of tests to come, a finding, or the name of a test that is done."""
        if isinstance(news, Finding):
            self._report.findings.append(news)
        if self._terminal is None:
            return
        writer = self._terminal._tw
        if isinstance(news, int):
            if news and not self._expected:
                writer.line("\n" if writer.width_of_current_line else "")
                writer.sep("=", "chat sweep")
                writer.line(KEY)
            self._expected += news
        elif isinstance(news, Finding):
            marks = self._marks.setdefault(news.test, [])
            marks += [(printable(news.test) + " ", "")] * (not marks) + [mark(news.verdict)]
            if self._live:
                self._show(marks[-2:] if len(marks) == 2 else marks[-1:])
        else:
            self._done += 1
            marks = self._marks.pop(news, [])
            self._show([*([] if self._live else marks), (f" [{self._done}/{self._expected}]\n", "")])

    def _show(self, parts: list[tuple[str, str]]) -> None:
        for text, colour in parts:
            self._terminal._tw.write(text, flush=True, **({colour: True} if colour else {}))

    def pytest_keyboard_interrupt(self) -> None:
        self._interrupted = True

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        report, out = self._report, self._config.option.chat_sweep_out
        report.conclude(Path(out) if out else None)
        failing = report.fails or (
            report.strict and not report.judged and not self._config.option.collectonly
        )
        if failing and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        for bug in report.bugs if self._terminal else ():  # for pytest's last line
            self._terminal.stats.setdefault(bug.first.verdict, []).append(bug)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._config.option.collectonly:
            return
        terminalreporter.write_sep("=", "chat sweep report")
        if not self._report.findings:
            stopped = "Nothing was swept: the run was stopped first."
            early = self._interrupted or terminalreporter._session.shouldfail
            terminalreporter.write_line(stopped if early else _NOTHING, yellow=True)
            return
        for line, colour in self._report.lines(terminalreporter._tw.fullwidth, self._interrupted):
            terminalreporter.write_line(line, **({colour: True} if colour else {}))

    def _rerun(self, finding: Finding) -> str:
        timeout = self._config.option.chat_sweep_timeout
        file, separator, name = finding.test.partition("::")
        test = (
            short_path(os.path.normpath(self._config.rootpath / file), self._report.folder) + separator + name
        )
        limit = [f"--chat-sweep-timeout={timeout:g}"] if timeout else []
        return shlex.join(["pytest", test, "--chat-sweep", f"--chat-sweep-only={finding.change}", *limit])


def start(config: pytest.Config) -> None:
    option = config.option
    try:
        # A name that is asked for outright is tried, even if the project skips it.
        named = " ".join(option.chat_sweep_only).replace(",", " ").split()
        skipped = [name for name in names_in(config.getini("chat_sweep_skip")) if name not in named]
        changes = chosen(option.chat_sweep_only, [*skipped, *option.chat_sweep_skip])
        if option.chat_sweep_timeout is not None and not 0 < option.chat_sweep_timeout <= 86_400:
            raise ValueError("--chat-sweep-timeout takes a number of seconds, above 0 and up to a day.")
        if option.chat_sweep_out:
            Path(option.chat_sweep_out).mkdir(parents=True, exist_ok=True)
    except (ValueError, OSError) as error:
        raise pytest.UsageError(printable(str(error))) from None
    if channel := getattr(config, "workerinput", {}).get(_CHANNEL):
        sweeper = Sweeper(config, changes, lambda news: channel.send(msgspec.to_builtins(news)))
    else:
        config.pluginmanager.register(reporter := Reporter(config))
        sweeper = Sweeper(config, changes, reporter.take)
    config.pluginmanager.register(sweeper)
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    trace_sqlite(patch.setattr)


def _tear_down(session: pytest.Session, upcoming: pytest.Item | None) -> pytest.CallInfo[None]:
    """End the fixtures that the next test does not share."""
    end = partial(session._setupstate.teardown_exact, upcoming)
    return pytest.CallInfo.from_call(end, "teardown", reraise=KeyboardInterrupt)


def _marked(item: pytest.Item, option: str, default: Any) -> Any:
    markers = item.iter_markers("chat_mock")
    return next((marker.kwargs[option] for marker in markers if option in marker.kwargs), default)


def _use(finding: Finding, script: Path) -> str:
    """Not as a marker's script, which any load in the test or its fixtures would replace."""
    return (
        f"Copy {finding.test}, and mark the copy:\n"
        "  @pytest.mark.chat_mock(allow_unused=True)\n"
        "Just before it calls the app, and after any other load, add:\n"
        f"  chat_mock.load({script.as_posix()!r})"
    )
