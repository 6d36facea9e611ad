"""A cassette for each test, in pytest-recording's places, recorded under `--chat-record`.

Tests may share a file: by naming it, or because `[6*2]` and `[6/2]` give one file name. Each exchange in
such a file bears its test's name, and a test only ever replaces its own, on whichever worker it runs.
"""

import hashlib
import os
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

from mockserver.apis import no_match
from mockserver.cassettes.interaction import CassetteError, Interaction
from mockserver.cassettes.reading import NothingRecorded, recorded_in
from mockserver.cassettes.recording.recorder import Mode, Recorder
from mockserver.cassettes.replay.player import Replay
from mockserver.core.exchange import Answer, Request, Responder
from mockserver.pytest_plugin.teardown import fail
from mockserver.terminal import printable
from mockserver.warnings import MockWarning

Cassette = bool | str | os.PathLike[str]

# VCR.py's "all" keeps the old recordings ahead of the new ones, where they would still be played.
_RECORDING_MODES: dict[str, Mode] = {
    "once": "create",
    "new_episodes": "append",
    "update": "update",
    "all": "overwrite",
    "rewrite": "overwrite",
}
_NAME_BYTES = 200


def cassette_path(request: pytest.FixtureRequest, cassette: Cassette) -> Path:
    """The file or folder that a marker's `cassette` stands for. It need not exist."""
    return _own_path(request) if isinstance(cassette, bool) else request.path.parent / cassette


def replay_for_test(
    request: pytest.FixtureRequest,
    *,
    cassette: Cassette,
    upstream: str | None = None,
    record_mode: str = "none",
    **matching: Any,
) -> Replay | None:
    """From a marker's options, whatever the record mode. None if nothing is recorded."""
    path = cassette_path(request, cassette)
    if not path.exists():
        return None
    try:
        replay = Replay(path, test=_test_name(request, cassette), **matching)
    except NothingRecorded:
        return None
    if not path.is_dir():
        replay.advice = "If the change is intended, record it with: pytest --chat-record=update"
    return replay


def responder_for_test(
    request: pytest.FixtureRequest,
    stand_in_key: str,
    *,
    cassette: Cassette,
    upstream: str | None = None,
    record_mode: str = "none",
    environment: Mapping[str, str] = os.environ,
    **matching: Any,
) -> Responder:
    """`environment` has the real key and URL, so it must not point at the mock yet."""
    path, test = cassette_path(request, cassette), _test_name(request, cassette)
    option = request.config.getoption
    mode = option("--chat-record") or option("--record-mode", None) or record_mode
    if mode != "none" and mode not in _RECORDING_MODES:
        raise CassetteError(f"record_mode is {mode!r}; choose from none, {', '.join(_RECORDING_MODES)}")
    if mode == "once" and any(each.is_for(test) for each in recorded_in(path)):
        mode = "none"
    if mode == "none" or os.path.isdir(path):  # noqa: PTH112
        return replay_for_test(request, cassette=cassette, **matching) or _NotRecorded(path)
    upstream = upstream or environment.get("CHAT_MOCK_UPSTREAM") or environment.get("OPENAI_BASE_URL")
    if not upstream:
        raise CassetteError(
            f"to record {path}, name the server: CHAT_MOCK_UPSTREAM=https://api.openai.com/v1"
        )
    keys = {stand_in_key: key} if (key := environment.get("OPENAI_API_KEY")) else {}
    return _TestRecorder(
        request, path, upstream, mode=_RECORDING_MODES[mode], keys=keys, test=test, **matching
    )


class _NotRecorded(Responder):
    """Fails a test only when it makes a request: one that makes none has no cassette to miss."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def respond(self, request: Request) -> Answer:
        return no_match(
            request, f"Nothing is recorded in {self._path}. Record it with: pytest --chat-record=once"
        )

    def unused(self) -> list[str]:
        return []


class _TestRecorder(Recorder):
    """For as long as its test runs it is a plugin too, to learn whether the test passed."""

    def __init__(self, request: pytest.FixtureRequest, path: Path, upstream: str, **options: Any) -> None:
        self._request = request
        super().__init__(path, upstream, **options)
        self.passed = False
        request.config.pluginmanager.register(self)
        request.addfinalizer(self._finish)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and report.nodeid == self._request.node.nodeid:
            self.passed = report.passed

    def _finish(self) -> None:
        self._request.config.pluginmanager.unregister(self)
        if self.failures:  # even where the app caught the error
            fail([f"not recorded: {cause}" for cause in dict.fromkeys(self.failures)])
        if refusal := next((each for each in self._setbacks if each.key_refused), None):
            message = (
                f"{self.path}: recorded that the upstream refused the key ({refusal.status}). "
                "If the key was wrong, mend the cassette with: pytest --chat-record=update"
            )
            warnings.warn(MockWarning(printable(message)), stacklevel=1)

    def _takes_over(self, interaction: Interaction) -> bool:
        return super()._takes_over(interaction) or (
            self._mode == "overwrite" and self._is_gone(interaction.test)
        )

    def _no_longer_needed(self) -> list[Interaction]:
        """Where unplayed recordings are allowed, one that bears no name may be another test's."""
        marked: dict[str, Any] = {}
        for marker in self._request.node.iter_markers("chat_mock"):
            marked = {**marker.kwargs, **marked}
        shared = self._test and (marked.get("allow_unused") or not marked.get("strict", True))
        return [each for each in super()._no_longer_needed() if each.test or not shared]

    def _is_gone(self, test: str) -> bool:
        """Whether the test of that name was renamed or removed, as far as this module can tell."""
        file, *names = test.partition("[")[0].split("::")
        if file != self._test.partition("::")[0]:
            return not (self.path.parent / file).exists()
        holder = self._request.module
        for name in names:
            holder = getattr(holder, name, None)
        return holder is None


def _test_name(request: pytest.FixtureRequest, cassette: Cassette) -> str:
    """`FILE::Class::test[case]`, with the file as seen from the cassette. Empty if nobody can share it."""
    nodes = [node for node in request.node.listchain() if isinstance(node, pytest.Class | pytest.Item)]
    name = "::".join(node.name for node in nodes)
    if isinstance(cassette, bool) and "[" not in name and len(nodes) <= 2:
        return ""
    path = cassette_path(request, cassette)
    try:
        file = Path(os.path.relpath(request.path, path.parent)).as_posix()
    except ValueError:  # on another drive
        file = request.path.as_posix()
    return f"{file}::{name}"


def _own_path(request: pytest.FixtureRequest) -> Path:
    if request.config.getoption("--record-mode", "absent") == "absent":
        folder = request.path.parent / "cassettes" / request.path.stem
    else:  # pytest-recording is there, and its users may have moved the folder
        folder = Path(request.getfixturevalue("vcr_cassette_dir"))
    name = f"{request.cls.__name__}.{request.node.name}" if request.cls else request.node.name
    name = re.sub(r"""[<>?%*:|"'/\\]""", "-", name)
    if len(encoded := name.encode()) > _NAME_BYTES:
        name = f"{encoded[:_NAME_BYTES].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:12]}"
    return folder / f"{name}.yaml"
