"""What the `chat_mock` fixture adds to a test: many tests that load a script, against as many empty ones."""

import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = 1000
_MODULE = f"""
import pytest

@pytest.mark.parametrize("n", range({TESTS}))
def test_without(n):
    pass

@pytest.mark.parametrize("n", range({TESTS}))
@pytest.mark.chat_mock(allow_unused=True)
def test_with(n, chat_mock):
    chat_mock.load({{"rules": [{{"when": {{"user_contains": "hello"}}, "reply": "Hello."}}]}})
"""
_TIMER = """
import time, pytest

def pytest_collection_modifyitems(items):
    # The two kinds alternate, so that a drift in the machine's speed falls on both.
    items.sort(key=lambda item: item.callspec.params["n"])

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    began = time.perf_counter()
    yield
    print(f"\\n{item.originalname} took {time.perf_counter() - began:.9f}")
"""


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_cost.py").write_text(_MODULE)
        Path(folder, "conftest.py").write_text(_TIMER)
        command = [sys.executable, "-m", "pytest", "-q"]
        output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    used, unused = (
        statistics.median(map(float, re.findall(rf"{name} took (\S+)", output)))
        for name in ("test_with", "test_without")
    )
    return {"milliseconds": (used - unused) * 1000}
