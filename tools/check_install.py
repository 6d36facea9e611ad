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
_BY_VERSION = "mock/test_connections.py mock/test_http_api.py mock/test_fixture*.py taps sweep reference"
# The tests' own clients are those of the newest SDK.
_SDK = re.compile(r"(openai|httpx|httpcore|pydantic|pydantic-core|anyio|jiter)==")


@dataclass(frozen=True)
class Project:
    python: str
    has: str
    """What uv installs before us."""
    extras: str | None = None
    """If set, these are added after the jobs, and the tests that can differ by version are run."""
    from_git: bool = False
    jobs: str = ""
    """Which of the jobs to run, as pytest's `-k` takes it."""


PROJECTS = {
    # Before 1.55.3, openai does not work with httpx 0.28.
    "lowest": Project("3.10", "--resolution lowest-direct -r pyproject.toml pytest==7.4.0 httpx==0.27.0", ""),
    "2025": Project("3.12", "--exclude-newer 2025-01-01 openai pytest", jobs="not reference and not workers"),
    "2026": Project("3.12", "--exclude-newer 2026-01-01 openai pytest fastapi uvicorn"),
    "newest": Project("3.13", "openai pytest", "fast,kernel", from_git=True),
}


class Failed(Exception):
    pass


def _run(*command: object, cwd: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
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
        if project.extras is not None:
            self._run_tests_by_version(project.extras)

    def _install_unnoticed(self, source: str) -> None:
        packages, seen = self._packages(), self._seen_by_a_test()
        # Users run pip, and its resolver is not uv's.
        pip = [self._uv, "tool", "run", "pip", "--python", self._python]
        _run(*pip, "install", "--no-compile", source, cwd=self._home)
        now = self._packages()
        if moved := packages - now:
            raise Failed(f"installing us moved {sorted(moved)}")
        if picked_up := {line.partition("==")[0] for line in now - packages} & _PICKED_UP:
            raise Failed(f"installing us brought {sorted(picked_up)}")
        if changes := list(difflib.unified_diff(seen, self._seen_by_a_test(), lineterm="", n=0)):
            raise Failed("\n".join(["a test run that does not use us has changed:", *changes]))

    def _seen_by_a_test(self) -> list[str]:
        output = _run(self._python, "-m", "pytest", "-q", "-s", "unused.py", cwd=self._home)
        return re.sub(r" in [\d.]+s", "", output).splitlines()

    def _run_tests_by_version(self, extras: str) -> None:
        held = self._home / "held.txt"
        held.write_text("\n".join(line for line in self._packages() if "==" in line and not _SDK.match(line)))
        options = [f"--extra={extra}" for extra in ("test", *filter(None, extras.split(",")))]
        self._uv_pip("install", "-c", held, "-r", "pyproject.toml", *options, "openai>=3")
        tests = self._clone / "tests"
        paths = [path for pattern in _BY_VERSION.split() for path in tests.glob(pattern)]
        _run(self._python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *paths, cwd=self._clone)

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
