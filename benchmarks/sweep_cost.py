"""What the sweep adds to a rerun: planning, changing the replies, watching the test and judging it.

The example tool loops are swept. All the process's CPU time counts, but for that of the test functions
themselves. What pytest, the fixture and the mock spend on an ordinary run of the same tests is taken off.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.servers import ROOT

_TIMER = """
import time, pytest

COPIES = 4
runs, in_tests, readings = 0, 0.0, []

def read():
    readings.append((time.process_time() - in_tests, runs))

@pytest.fixture(autouse=True, params=range(COPIES))
def copy():
    pass

def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.callspec.params["copy"])

@pytest.hookimpl(hookwrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    global runs, in_tests
    tests = len(pyfuncitem.session.items)
    if runs in (tests // COPIES, tests):  # after a round that loads everything, and at the first rerun
        read()
    began = time.thread_time()
    yield
    runs, in_tests = runs + 1, in_tests + time.thread_time() - began

def pytest_unconfigure():
    read()
    plain, swept = ((b[0] - a[0]) / (b[1] - a[1]) for a, b in zip(readings, readings[1:]))
    print(swept - plain)
"""


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples" / "sweep", folder, dirs_exist_ok=True)
        Path(folder, "conftest.py").write_text(_TIMER)
        command = [sys.executable, "-m", "pytest", "-q", "--chat-sweep"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if "reruns of" not in done.stdout:
        raise RuntimeError(f"nothing was swept:\n{done.stdout}{done.stderr}")
    return {"milliseconds": float(done.stdout.split()[-1]) * 1000}


if __name__ == "__main__":
    print(measure())
