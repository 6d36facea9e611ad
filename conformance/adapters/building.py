"""Build a compiled adapter in the user's cache, since the installed package may be read-only."""

import hashlib
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

_SHOWN_LINES = 20
_OUTPUT = ("target", "bin", "obj")  # what a linter or an editor leaves in a project


class AdapterUnavailable(Exception):
    """A bundled adapter cannot start here. The message says what to install."""


def shell_line(words: Sequence[str]) -> str:
    """A command as the user can type it."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def cache_folder() -> Path:
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(root).absolute() / "chat-conformance"


def built(project: Path, command: Sequence[str], environment: Mapping[str, str]) -> Path:
    """A copy of `project` in which `command` has succeeded. It is made once for each state of the sources."""
    folder = cache_folder() / f"{project.name}-{_fingerprint(project, command)}"
    if folder.is_dir():
        return folder
    print(f"Building the adapter in {folder}", file=sys.stderr, flush=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Built aside and then renamed, so that no shard finds a build that is half done.
    with tempfile.TemporaryDirectory(prefix="building-", dir=folder.parent) as scratch:
        copy = Path(scratch, project.name)
        for name, content in _sources(project).items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(content)
        _run(command, copy, environment)
        try:
            copy.rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another shard was quicker
                raise
    return folder


def _sources(project: Path) -> dict[str, bytes]:
    files = sorted(path.relative_to(project) for path in project.rglob("*") if path.is_file())
    return {path.as_posix(): (project / path).read_bytes() for path in files if path.parts[0] not in _OUTPUT}


def _fingerprint(project: Path, command: Sequence[str]) -> str:
    return hashlib.sha256(repr((command[1:], _sources(project))).encode()).hexdigest()[:12]


def _run(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        output = [f"  | {line}" for line in done.stdout.splitlines()[-_SHOWN_LINES:]]
        raise AdapterUnavailable("\n".join([f"This failed: {shell_line(command)}", *output]))
