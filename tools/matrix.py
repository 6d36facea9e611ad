"""Run the portable suite on every bundled adapter, and write docs/compatibility.md.

Each run is held to its committed known failures. The results and an HTML report go to build/matrix.
"""

import argparse
import difflib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from importlib.metadata import distributions
from pathlib import Path

from conformance.adapters.registry import ADAPTERS, BuiltAdapter, BundledAdapter, NodeAdapter
from conformance.results import Results, read_results
from tools.compatibility import compatibility_page, date_of

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "compatibility.md"
WORK = ROOT / "build" / "matrix"
CONFORMANCE = [sys.executable, "-m", "conformance"]


def install(adapter: BundledAdapter) -> None:
    """Install npm packages. Python packages are only checked: the page must not name other versions."""
    if isinstance(adapter, NodeAdapter):
        npm = shutil.which("npm") or sys.exit(f"The {adapter.name} adapter needs Node.js and npm.")
        quietly = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]
        subprocess.run(
            [npm, "install", "--prefix", str(WORK), "--save-exact", *quietly, *adapter.pins], check=True
        )
        return
    if isinstance(adapter, BuiltAdapter):
        return  # its project pins them, and its first run builds it
    for name, pinned in adapter.packages.items():
        if [each.version for each in distributions(name=name)][:1] != [pinned]:
            sys.exit(
                f'The matrix needs {name} {pinned}. Run: pip install -c constraints.txt -e ".[frameworks]"'
            )


def results_file(adapter: BundledAdapter) -> Path:
    return WORK / f"{adapter.name}.json"


def run(adapter: BundledAdapter) -> Results:
    output = results_file(adapter)
    output.unlink(missing_ok=True)
    command = [
        *CONFORMANCE,
        "run",
        "-q",
        "--suite",
        "portable",
        "--adapter",
        adapter.name,
        "--json",
        str(output),
    ]
    done = subprocess.run(command, cwd=WORK, capture_output=True, encoding="utf-8", errors="replace")
    print(
        f"{adapter.name}: " + (f"FAILED\n{done.stdout}{done.stderr}" if done.returncode else "as known"),
        flush=True,
    )
    if done.returncode not in (0, 1) or not output.exists():
        sys.exit(f"Nothing was measured for {adapter.name}.")
    return read_results(output)


def problems(results: Results) -> Iterator[str]:
    """Why a run cannot be published."""
    name = results.implementation.name
    if results.failed:
        yield f"{name} differs from its known failures."
    for case in results.cases:
        if case.known and (not case.reason or "; differs at " in case.reason):
            yield f"{name}: the known failure {case.id} needs a reason."


def publish(runs: list[Results], check: bool) -> int:
    if not check:
        today = datetime.now(timezone.utc).date().isoformat()
        PAGE.write_text(compatibility_page(runs, today), encoding="utf-8", newline="\n")
        print(f"Wrote {PAGE.relative_to(ROOT)}")
        return 0
    committed = PAGE.read_text(encoding="utf-8")
    measured = compatibility_page(runs, date_of(committed))
    if measured == committed:
        return 0
    print(*difflib.unified_diff(committed.splitlines(), measured.splitlines(), lineterm="", n=0), sep="\n")
    print(f"{PAGE.relative_to(ROOT)} is stale. Run: make matrix")
    return 1


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.matrix", description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing tracked; fail if the page is stale"
    )
    check = parser.parse_args().check
    WORK.mkdir(parents=True, exist_ok=True)
    adapters = list(ADAPTERS.values())
    for adapter in adapters:
        install(adapter)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = list(pool.map(run, adapters))
    report = [
        *CONFORMANCE,
        "report",
        *map(str, map(results_file, adapters)),
        "--html",
        str(WORK / "report.html"),
    ]
    subprocess.run(report, stdout=subprocess.DEVNULL)
    if found := [problem for results in runs for problem in problems(results)]:
        print(*found, sep="\n")
        return 1
    return publish(runs, check)


if __name__ == "__main__":
    sys.exit(main())
