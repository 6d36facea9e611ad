"""`chat_mock_session = true`: the environment points at the mock from before the first import."""

import os
from collections.abc import Generator
from typing import Any

import pytest

from mockserver.harness.mounting import server_for_tests, session_environment
from mockserver.harness.outcome import problems_since, request_count
from mockserver.pytest_plugin.teardown import report_strays


class Session:
    """A plugin, with the server that lasts as long as pytest's process."""

    def __init__(self) -> None:
        self.server = server_for_tests()
        self.server.start()
        self._ours = session_environment(self.server)
        self._theirs: dict[str, str | None] = {}
        self._seen = 0
        self.strays: list[str] = []
        """Problems from outside any test, until the next test to end reports them."""
        self._point()

    @property
    def intact(self) -> bool:
        """False once other code has set the URL, so that a client may have been made with it."""
        return os.environ.get("OPENAI_BASE_URL") == self._ours["OPENAI_BASE_URL"]

    def real_environment(self) -> dict[str, str]:
        """As it would be without this option. Recording needs the real key and URL."""
        hidden = {
            name: self._theirs[name] for name, ours in self._ours.items() if os.environ.get(name) == ours
        }
        return {name: value for name, value in {**os.environ, **hidden}.items() if value is not None}

    def new_problems(self) -> list[str]:
        """With the requests that no test's mount took, since the last call."""
        seen, self._seen = self._seen, request_count(self.server)
        return problems_since(self.server, seen)

    def close(self) -> None:
        self._restore()
        self.server.close()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        self._point()  # a conftest.py may have set the variables since

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.when == "teardown":  # by now, wider fixtures that end with this test have ended too
            strays, self.strays = self.strays + self.new_problems(), []
            if strays and self.server.strict:
                report_strays(item, report, strays)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self) -> None:
        """This process runs no test. Each worker starts its own server, and must inherit the real values."""
        self._restore()
        self._ours = {}

    def _point(self) -> None:
        for name, ours in self._ours.items():
            if name not in self._theirs or os.environ.get(name) != ours:
                self._theirs[name] = os.environ.get(name)
                os.environ[name] = ours

    def _restore(self) -> None:
        real = self.real_environment()
        for name in self._ours:
            if name in real:
                os.environ[name] = real[name]
            else:
                os.environ.pop(name, None)
