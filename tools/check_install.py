"""Install the committed state into projects of several ages, as their owners would, and use it there."""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
_PACKAGES = ("mockserver", "reference_impl", "conformance")
# Other packages change what they do as soon as one of these is there: see docs/architecture.md.
_PICKED_UP = {
    *("uvloop", "httptools", "websockets", "wsproto", "watchfiles", "python-multipart", "jinja2", "rich"),
    *("brotli", "brotlicffi", "zstandard", "backports-zstd", "h2", "chardet", "orjson", "ujson", "httpx2"),
}
# What can differ with the version of Python, pytest or Starlette: asyncio, typing, and pytest's hooks.
_BY_VERSION = (
    *("mock/test_connections.py", "mock/test_load.py", "mock/test_http_api.py", "mock/test_fixture*.py"),
    *("cassettes/test_fixture.py", "taps", "reference"),
    *("sweep/test_plugin.py", "sweep/test_other_mocks.py", "sweep/test_reporting.py", "sweep/test_table.py"),
)
# A command is judged by its output, and not by tracing its frames.
_NOT_BY_VERSION = "not as_a_command"


@dataclass(frozen=True)
class Project:
    python: str
    has: str
    """What uv installs before us."""
    from_git: bool = False
    has_openai: bool = True
    jobs: str = ""
    """Which of the jobs to run, as pytest's `-k` takes it."""
    for_tests: str = ""
    """If set, uv installs this after the jobs, and the tests that can differ by version are run."""


PROJECTS = {
    "lowest": Project(
        "3.10",
        # Before 1.55.3, openai does not work with httpx 0.28.
        "--resolution lowest-direct -r pyproject.toml pytest==7.4.0 httpx==0.27.0",
        # The tests are written for openai 3. uv leaves the other packages where it can.
        for_tests="--extra test openai>=3 pytest==7.4.0 starlette==0.27.0",
    ),
    "2025": Project("3.12", "--exclude-newer 2025-01-01 openai pytest", jobs="fixture or sweep"),
    "2025-without-openai": Project(
        "3.12", "--exclude-newer 2025-01-01 anthropic fastapi pytest", has_openai=False, jobs="fixture"
    ),
    "2026": Project("3.12", "--exclude-newer 2026-01-01 openai pytest fastapi uvicorn"),
    "newest": Project(
        "3.13", "openai pytest", from_git=True, for_tests="--extra test --extra fast --extra kernel"
    ),
}


class Failed(Exception):
    pass


def _run(*command: object, cwd: Path, **variables: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise Failed(f"{' '.join(done.args)} failed:\n{done.stdout[-20_000:]}{done.stderr[-3000:]}")
    return done.stdout


def _build_wheel(uv: str, clone: Path) -> Path:
    _run(uv, "build", "--out-dir", clone.parent, cwd=clone)
    wheel = next(clone.parent.glob("*.whl"))
    tracked = _run("git", "ls-files", *_PACKAGES, cwd=clone).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        missing = {*tracked, *(f"{package}/py.typed" for package in _PACKAGES)} - set(archive.namelist())
    if missing:
        raise Failed(f"the wheel lacks {sorted(missing)}")
    return wheel


class Trial:
    """One project, in a folder outside the checkout."""

    def __init__(self, uv: str, clone: Path, home: Path, project: Project) -> None:
        self._uv, self._clone, self._home, self._project = uv, clone, home, project
        self._python = home / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"

    def run(self, wheel: Path) -> None:
        project = self._project
        shutil.copytree(self._clone / "tests" / "install", self._home)
        _run(self._uv, "venv", "--python", project.python, "env", cwd=self._home)
        self._uv_pip("install", *project.has.split())
        self._install_unnoticed(f"git+{self._clone.as_uri()}" if project.from_git else str(wheel))
        _run(self._python, "-m", "pytest", "jobs.py", "-k", project.jobs, cwd=self._home)
        if project.for_tests:
            self._run_tests_by_version()

    def _install_unnoticed(self, source: str) -> None:
        packages = self._packages()
        if self._project.has_openai:
            seen = self._seen_by_a_test()
            self._pip_install(source)
            if changes := list(difflib.unified_diff(seen, self._seen_by_a_test(), lineterm="", n=0)):
                raise Failed("\n".join(["a test run that does not use us has changed:", *changes]))
        else:  # as the README says
            (self._home / "held.txt").write_text("\n".join(packages))
            self._pip_install("-c", "held.txt", source)
        now = self._packages()
        if moved := packages - now:
            raise Failed(f"installing us moved {sorted(moved)}")
        if picked_up := {line.partition("==")[0] for line in now - packages} & _PICKED_UP:
            raise Failed(f"installing us brought {sorted(picked_up)}")

    def _pip_install(self, *arguments: str) -> None:
        """Users run pip, and its resolver is not uv's."""
        pip = [self._uv, "tool", "run", "pip", "--python", self._python]
        _run(*pip, "install", "--no-compile", *arguments, cwd=self._home)

    def _seen_by_a_test(self) -> list[str]:
        output = _run(self._python, "-m", "pytest", "-q", "-s", "unused.py", cwd=self._home)
        return re.sub(r" in [\d.]+s", "", output).splitlines()

    def _run_tests_by_version(self) -> None:
        self._uv_pip("install", "-r", "pyproject.toml", *self._project.for_tests.split())
        paths = []
        for pattern in _BY_VERSION:
            found = sorted((self._clone / "tests").glob(pattern))
            if not found:
                raise Failed(f"no test matches {pattern}")
            paths += found
        options = ["-q", "-n", "2", "--dist", "loadfile", "-k", _NOT_BY_VERSION]
        # The tests' child processes import `tests.guard`.
        _run(self._python, "-m", "pytest", *options, *paths, cwd=self._clone, PYTHONPATH=str(self._clone))

    def _packages(self) -> set[str]:
        return set(self._uv_pip("freeze").splitlines())

    def _uv_pip(self, command: str, *arguments: object) -> str:
        return _run(self._uv, "pip", command, "--python", self._python, *arguments, cwd=self._clone)


def main() -> int:
    parser = argparse.ArgumentParser("python -m tools.check_install", description=__doc__)
    parser.add_argument("projects", nargs="*", metavar="PROJECT", help=f"any of: {', '.join(PROJECTS)}")
    parser.add_argument("--uv", default="uv", help="the uv program")
    args = parser.parse_args()
    if unknown := set(args.projects) - set(PROJECTS):
        parser.error(f"no such project: {', '.join(unknown)}")
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch) / "clone"
        _run("git", "clone", "--quiet", ROOT, clone, cwd=ROOT)
        wheel = _build_wheel(args.uv, clone)
        for name in args.projects or PROJECTS:
            began = time.monotonic()
            try:
                Trial(args.uv, clone, Path(scratch) / name, PROJECTS[name]).run(wheel)
                print(f"ok: {name}, in {time.monotonic() - began:.0f} s", flush=True)
            except Failed as error:
                print(f"FAILED: {name}: {error}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    raise SystemExit(main())
