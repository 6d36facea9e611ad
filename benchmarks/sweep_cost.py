"""How long a sweep of 200 tests takes, as a multiple of their plain run.

The suite is the example apps' tests, each with many questions, as a suite that grew by cases has. The sweep
must find what the exhaustive sweep finds.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.servers import ROOT

TESTS = 200

_MANY_CASES = f"""
import pytest

@pytest.fixture(autouse=True, params=range({TESTS}))
def case(request, monkeypatch):
    monkeypatch.setattr(request.module, "QUESTION", f"{{request.module.QUESTION}} (case {{request.param}})")

def pytest_collection_modifyitems(items):
    items[:] = sorted(items, key=lambda item: item.callspec.params["case"])[:{TESTS}]
"""


def measure(*, exhaustive: bool = False) -> dict[str, float]:
    """Unless it is `exhaustive`, the findings are compared with those of an exhaustive sweep of one case."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "examples" / "sweep", folder, dirs_exist_ok=True)
        (folder / "conftest.py").write_text(_MANY_CASES)
        _seconds(folder, "--collect-only")  # It compiles the files.
        plain = _seconds(folder)
        swept = _seconds(folder, "--chat-sweep-json=quick.json")
        some = [] if exhaustive else ["-k", "[0]"]
        _seconds(folder, "--chat-sweep-json=all.json", "--chat-sweep-exhaustive", *some)
        quick, everything = (_findings(folder / each) for each in ("quick.json", "all.json"))
    if not quick or quick != everything:
        raise RuntimeError(f"the two sweeps differ in these findings: {quick ^ everything}")
    return {"plain": plain, "swept": swept, "ratio": swept / plain}


def _seconds(folder: Path, *options: str) -> float:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", *options], cwd=folder, capture_output=True)
    if done.returncode > 1 or b" failed" in done.stdout.splitlines()[-1]:
        raise RuntimeError(f"the tests did not pass:\n{done.stdout.decode()}{done.stderr.decode()}")
    return time.perf_counter() - started


def _findings(report: Path) -> set[tuple[str, ...]]:
    found = json.loads(report.read_bytes())["findings"]
    return {(each["verdict"], str(each["place"]), *each["changes"]) for each in found}


if __name__ == "__main__":
    print(measure(exhaustive="--exhaustive" in sys.argv))
