"""The sweep's progress and findings under pytest. Under xdist, the workers send them to the controller."""

import json
import os
import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import pytest
from _pytest.junitxml import xml_key

from mockserver.redaction import redact
from mockserver.sweep.findings import Coverage, Planned, Result
from mockserver.sweep.places import short_path
from mockserver.sweep.reports import KEY, Report, ReportOptions, mark
from mockserver.terminal import printable

News = Planned | Result | Coverage

_CHANNEL = "chat_sweep"


def publisher(config: pytest.Config) -> Callable[[News], None]:
    """The function to which this process gives all that it learns. Raises pytest.UsageError."""
    if channel := getattr(config, "workerinput", {}).get(_CHANNEL):
        # The channel cannot send half of a surrogate pair, which JSON escapes.
        return lambda news: channel.send(json.dumps(msgspec.to_builtins(news)))
    try:
        reporter = Reporter(config)
    except (ValueError, OSError) as error:
        raise pytest.UsageError(printable(redact(str(error)))) from None
    config.pluginmanager.register(reporter)
    return reporter.receive


class Reporter:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        option, folder = config.option, config.invocation_params.dir
        # A test may change the working folder before the files are written.
        given = {name: getattr(option, f"chat_sweep_{name}") for name in ("json", "known", "out")}
        paths: dict[str, Any] = {name: folder / path for name, path in given.items() if path}
        self._report = Report(
            ReportOptions(
                rerun=self._rerun,
                use=self._use,
                strict=option.chat_sweep_strict,
                verbose=option.verbose > 0,
                folder=folder,
                root=config.rootpath,
                **paths,
            )
        )
        self._progress = _Progress(config)
        self._interrupted = False
        self._write_error = ""

    def receive(self, news: News) -> None:
        if not isinstance(news, Planned):
            self._report.add(news)
        self._progress.show(news)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        channel = node.workerinput[_CHANNEL] = node.gateway.newchannel()
        channel.setcallback(lambda sent: self.receive(msgspec.convert(json.loads(sent), News)))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, error: object) -> None:
        self._interrupted |= bool(error)  # A worker that crashes takes the rest of its sweep with it.

    def pytest_keyboard_interrupt(self) -> None:
        self._interrupted = True

    @pytest.hookimpl(tryfirst=True)  # The JUnit file is written in the same hook.
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._config.option.collectonly:
            return
        report = self._report
        try:
            report.finish(self._interrupted or bool(session.shouldfail or session.shouldstop))
        except OSError as error:
            self._write_error = printable(f"The sweep could not write its files: {error}")
        if (report.fails or self._write_error) and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        if terminal := _terminal(self._config):
            for finding in (each for each in report.findings if not each.known):  # for pytest's last line
                terminal.stats.setdefault(finding.verdict, []).append(finding)
        if junit := self._config.stash.get(xml_key, None):
            for case in _junit_cases(report):
                junit.pytest_runtest_logreport(case)
                junit.finalize(case)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._config.option.collectonly:
            return
        terminalreporter.write_sep("=", "chat sweep report")
        for line in self._report.annotations():
            terminalreporter.write_line(line)
        for line, colour in self._report.lines(terminalreporter._tw.fullwidth):
            terminalreporter.write_line(line, **({colour: True} if colour else {}))
        if self._write_error:
            terminalreporter.write_line(self._write_error, red=True)

    def _file_of(self, result: Result) -> str:
        return os.path.normpath(self._config.rootpath / result.test.partition("::")[0])

    def _rerun(self, result: Result) -> str:
        _, separator, name = result.test.partition("::")
        test = short_path(self._file_of(result), self._config.invocation_params.dir) + separator + name
        only = [f"--chat-sweep-only={result.change}"] if result.change else []
        timeout = self._config.option.chat_sweep_timeout
        limit = [f"--chat-sweep-timeout={timeout:g}"] if timeout else []
        return shlex.join(["pytest", test, "--chat-sweep", *only, *limit])

    def _use(self, result: Result, script: Path) -> str:
        """A marker's script would not do, since any load in the test or its fixtures replaces it."""
        try:
            path = Path(os.path.relpath(script, Path(self._file_of(result)).parent))
        except ValueError:  # It is on another drive.
            path = script
        return (
            f"Copy {result.test} within its file.\n"
            "Give the copy the chat_mock fixture, in place of any other mock of the model, and mark it:\n"
            "  @pytest.mark.chat_mock(allow_unused=True)\n"
            "Just before it calls the app, and after any other load, add:\n"
            "  from pathlib import Path\n"
            f"  chat_mock.load(Path(__file__).parent / {path.as_posix()!r})"
        )


class _Progress:
    """A line for each test that is judged, with a mark for each verdict."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._marks: dict[str, list[tuple[str, str]]] = {}
        self._live = config.getoption("dist", "no") == "no"  # Only then is one test swept at a time.
        self._expected = self._done = 0

    def show(self, news: News) -> None:
        if (terminal := _terminal(self._config)) is None:
            return
        writer = terminal._tw
        if isinstance(news, Planned):
            if news.count and not self._expected:
                writer.line("\n" if writer.width_of_current_line else "")
                writer.sep("=", "chat sweep")
                writer.line(KEY)
            self._expected += news.count
            return
        for text, colour in self._parts(news) if self._expected else ():
            writer.write(text, flush=True, **({colour: True} if colour else {}))

    def _parts(self, news: Result | Coverage) -> list[tuple[str, str]]:
        if isinstance(news, Result):
            marks = self._marks.setdefault(news.test, [])
            if not mark(news.verdict)[0]:
                return []
            new = [(printable(redact(news.test)) + " ", "")] * (not marks) + [mark(news.verdict)]
            marks += new
            return new if self._live else []
        if news.test not in self._marks:
            return []
        self._done += 1
        if not (marks := self._marks.pop(news.test)):
            return []
        return [*([] if self._live else marks), (f" [{self._done}/{self._expected}]\n", "")]


def _junit_cases(report: Report) -> list[pytest.TestReport]:
    """A case for each finding, which is skipped if it does not fail the run."""
    cases, names = [], Counter[str]()
    for finding in report.findings:
        name = f"{finding.first.test}[sweep-{finding.verdict}-{finding.first.change or finding.kind}]"
        names[name] += 1
        name += f"[{names[name]}]" if names[name] > 1 else ""
        excuse = (
            "" if report.fails_on(finding) else "It is known." if finding.known else "It needs another host."
        )
        cases.append(_case(name, report.describe(finding), excuse))
    if report.options.strict and not report.is_whole:
        text = "\n".join(line for line, _ in report.lines(110))
        cases.append(_case("chat-sweep::unchecked", f"Not all could be judged.\n\n{text}", ""))
    return cases


def _case(name: str, text: str, excuse: str) -> pytest.TestReport:
    file = name.partition("::")[0]
    if excuse:
        return pytest.TestReport(
            name, (file, None, name), {}, "skipped", (file, 0, f"{excuse}\n{text}"), "call"
        )
    return pytest.TestReport(name, (file, None, name), {}, "failed", text, "call")


def _terminal(config: pytest.Config) -> Any:
    return config.pluginmanager.get_plugin("terminalreporter")
