"""A cassette for each test, in pytest-recording's places recorded under `--chat-record`."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

import pytest

from mockserver.cassettes.interaction import CassetteError
from mockserver.cassettes.reading import holds_interactions
from mockserver.cassettes.recording.recorder import Mode, Recorder
from mockserver.cassettes.replay.player import Replay
from mockserver.wire.errors import no_match
from mockserver.wire.exchange import Answer, Request, Responder

# VCR.py's "all" keeps the old recordings ahead of the new ones, where they would still be played.
_RECORDING_MODES: dict[str, Mode] = {
    "once": "create",
    "new_episodes": "append",
    "all": "overwrite",
    "rewrite": "overwrite",
}
_NAME_BYTES = 200


class _NotRecorded(Responder):
    """Fails a test only when it makes a request: one that makes none has no cassette to miss."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def respond(self, request: Request) -> Answer:
        return no_match(f"Nothing is recorded in {self._path}. Record it with: pytest --chat-record=once")

    def unused(self) -> list[str]:
        return []


def cassette_path(request: pytest.FixtureRequest, cassette: bool | str | os.PathLike[str]) -> Path:
    """The file or folder that a marker's `cassette` stands for. It need not exist."""
    return _own_path(request) if isinstance(cassette, bool) else request.path.parent / cassette


def replay_for_test(
    request: pytest.FixtureRequest,
    *,
    cassette: bool | str | os.PathLike[str],
    upstream: str | None = None,
    record_mode: str = "none",
    **matching: Any,
) -> Replay | None:
    """From a marker's options, whatever the record mode. None if nothing is recorded."""
    path = cassette_path(request, cassette)
    return Replay(path, **matching) if path.exists() else None


def responder_for_test(
    request: pytest.FixtureRequest,
    stand_in_key: str,
    *,
    cassette: bool | str | os.PathLike[str],
    upstream: str | None = None,
    record_mode: str = "none",
    **matching: Any,
) -> Responder:
    """Call this before the environment is pointed at the mock: it reads the real key and URL there."""
    path = cassette_path(request, cassette)
    mode = (
        request.config.getoption("--chat-record")
        or request.config.getoption("--record-mode", None)
        or record_mode
    )
    if mode != "none" and mode not in _RECORDING_MODES:
        raise CassetteError(f"record_mode is {mode!r}; choose from none, {', '.join(_RECORDING_MODES)}")
    if mode == "none" or path.is_dir() or (mode == "once" and holds_interactions(path)):
        return replay_for_test(request, cassette=cassette, **matching) or _NotRecorded(path)
    upstream = upstream or os.environ.get("CHAT_MOCK_UPSTREAM") or os.environ.get("OPENAI_BASE_URL")
    if not upstream:
        raise CassetteError(
            f"to record {path}, name the server: CHAT_MOCK_UPSTREAM=https://api.openai.com/v1"
        )
    keys = {stand_in_key: key} if (key := os.environ.get("OPENAI_API_KEY")) else {}
    return Recorder(path, upstream, mode=_RECORDING_MODES[mode], keys=keys, **matching)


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
