"""`--chat-sweep`. The reruns come after all the real tests, so that they cannot change any test's result."""

import gc
import sys
import warnings
from collections.abc import Callable, Generator
from functools import partial
from itertools import chain
from typing import Any

import pytest

from mockserver.pytest_plugin.first_run import FirstRun
from mockserver.pytest_plugin.markers import marker_options
from mockserver.pytest_plugin.reporting import News, publisher
from mockserver.pytest_plugin.rerunning import Rerunner
from mockserver.pytest_plugin.snapshots import hide_reruns, refuse_updates
from mockserver.sweep.files import unwatched, watch_sqlite
from mockserver.sweep.findings import Coverage, Planned, Result, Status
from mockserver.sweep.judging import Sweep
from mockserver.sweep.names import chosen, names_in
from mockserver.sweep.repeats import Tried
from mockserver.sweep.tracing import stop_tracing_new_threads, trace_new_threads
from mockserver.terminal import printable

_LEAST_SECONDS = 10
_SLOWER = 5


class Sweeper:
    """Runs the sweep in each process that runs tests."""

    def __init__(self, config: pytest.Config, changes: list[str], publish: Callable[[News], None]) -> None:
        self._config, self._option = config, config.option
        self._changes = changes
        self._publish = publish
        self._tried = None if config.option.chat_sweep_exhaustive else Tried()
        self._waiting: list[FirstRun] = []
        self._first: FirstRun | None = None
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
        if self._rerunner or self._first:
            yield
            return
        self._first = first = FirstRun(item)
        with first.watching():
            yield
        self._first = None
        if not self._changes_for(item):
            self._publish(Coverage(item.nodeid, "opted-out"))
        elif obstacle := first.obstacle():
            self._publish(Coverage(item.nodeid, *obstacle))
        else:
            self._waiting.append(first)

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

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        """A fixture that outlasts a test keeps its files. If it asks a model, it is ended for each rerun."""
        if fixturedef.scope == "function":
            yield
            return
        first = self._first
        requests = first.requests if first else 0
        with unwatched():
            yield
        if first and first.requests > requests:
            first.asking_fixtures.append(partial(fixturedef.finish, request))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> None:
        if self._rerunner:
            self._rerunner.note(call)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self._first:
            self._first.note(report)

    @pytest.hookimpl(tryfirst=True, optionalhook=True)
    def pytest_timeout_set_timer(self) -> bool | None:
        """pytest-timeout would take the sweep's alarm over, or end the process."""
        return True if self._rerunner else None

    @pytest.hookimpl(tryfirst=True, optionalhook=True)
    def pytest_timeout_cancel_timer(self) -> bool | None:
        return True if self._rerunner else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        result = yield
        try:
            if result.excinfo is None and not (session.shouldfail or session.shouldstop):
                self._sweep_all()
                self._end_session_fixtures()
        except BaseException as error:
            result.force_exception(error)
        finally:
            for first in self._waiting:
                self._publish(Coverage(first.item.nodeid, "stopped"))

    def _sweep_all(self) -> None:
        self._publish(Planned(len(self._waiting)))
        with pytest.MonkeyPatch.context() as patch:
            # In its mode `rewrite`, pytest-recording deletes a cassette before the test begins.
            patch.setattr(self._option, "record_mode", "none", raising=False)
            # A rerun that ends early leaves things unclosed, and the real tests must not be blamed for them.
            patch.setattr(sys, "unraisablehook", lambda _: None)
            hide_reruns(self._config, patch)
            while self._waiting:
                first = self._waiting[0]
                _tear_down(first.item.session, first.item)
                coverage = self._sweep(first)
                self._rerunner = None
                self._waiting.pop(0)
                self._publish(coverage)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                gc.collect()

    def _sweep(self, first: FirstRun) -> Coverage:
        item, option = first.item, self._option
        seconds = option.chat_sweep_timeout or round(max(_LEAST_SECONDS, _SLOWER * first.seconds))
        for app in first.apps():
            self._rerunner = rerunner = Rerunner(item, app, first.asking_fixtures)
            sweep = Sweep(rerunner, seconds, bool(option.chat_sweep_out), self._tried)
            if failure := sweep.start():
                hosts = rerunner.isolation.refused
                cause = f"It needs {hosts[0]}, and a rerun may reach only this machine. " if hosts else ""
                return self._unswept(item, "unrepeatable", f"{cause}Run again unchanged, it fails: {failure}")
            if sweep.healthy.traffic.exchanges:
                return self._judge(item, sweep, rerunner)
        if self._rerunner and not self._rerunner.asked_a_model:
            detail = "Run again unchanged, it makes no request. Does the app keep a cache?"
            return self._unswept(item, "unrepeatable", detail)
        return self._unswept(item, "no-app", "")

    def _judge(self, item: pytest.Item, sweep: Sweep, rerunner: Rerunner) -> Coverage:
        verdicts = set()
        for result in chain(
            sweep.refusals(rerunner.isolation.recorded), sweep.results(self._changes_for(item))
        ):
            verdicts.add(result.verdict)
            self._publish(result)
        if rerunner.started_a_child:
            sweep.start()  # We cannot put a child's files back, but a healthy run writes them again.
        covered = "covered" in verdicts and verdicts <= {"covered", "untried"}
        return Coverage(item.nodeid, "covered" if covered else "swept")

    def _unswept(self, item: pytest.Item, status: Status, detail: str) -> Coverage:
        self._publish(Result(item.nodeid, "", "untried"))  # It advances the count of progress.
        return Coverage(item.nodeid, status, detail)

    def _end_session_fixtures(self) -> None:
        """What goes wrong here is the last test's, as it is without the sweep."""
        if self._last:
            call = _tear_down(self._last.session, None)
            if call.excinfo:
                report = pytest.TestReport.from_item_and_call(self._last, call)
                self._last.ihook.pytest_runtest_logreport(report=report)

    def _changes_for(self, item: pytest.Item) -> list[str]:
        options = marker_options(item)
        skipped = names_in(options.get("sweep_skip", ()))
        return [name for name in self._changes if name not in skipped] if options.get("sweep", True) else []


def start(config: pytest.Config) -> None:
    option = config.option
    refuse_updates(config)
    try:
        # A name that is asked for outright is tried, even if the project skips it.
        named = " ".join(option.chat_sweep_only).replace(",", " ").split()
        skipped = [name for name in names_in(config.getini("chat_sweep_skip")) if name not in named]
        changes = chosen(option.chat_sweep_only, [*skipped, *option.chat_sweep_skip])
        if option.chat_sweep_timeout is not None and not 0 < option.chat_sweep_timeout <= 86_400:
            raise ValueError("--chat-sweep-timeout takes a number of seconds, above 0 and up to a day.")
    except ValueError as error:
        raise pytest.UsageError(printable(str(error))) from None
    config.pluginmanager.register(Sweeper(config, changes, publisher(config)))
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    watch_sqlite(patch.setattr)
    trace_new_threads()
    config.add_cleanup(stop_tracing_new_threads)


def _tear_down(session: pytest.Session, upcoming: pytest.Item | None) -> pytest.CallInfo[None]:
    """End the fixtures that the next test does not share."""
    end = partial(session._setupstate.teardown_exact, upcoming)
    return pytest.CallInfo.from_call(end, "teardown", reraise=KeyboardInterrupt)
