"""A cassette that belongs to a test, whichever framework runs it.

Mount what `responder_for_test` gives. If it is a Recorder, call its `settle` once the test has ended.
"""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

from mockserver.apis import no_match
from mockserver.cassettes.interaction import CassetteError, Interaction
from mockserver.cassettes.reading import NothingRecorded
from mockserver.cassettes.recording.known import known
from mockserver.cassettes.recording.recorder import Owner, Recorder
from mockserver.cassettes.recording.revision import MODES, file_for, recordings_for
from mockserver.cassettes.recording.upstream import UPSTREAM_VARIABLE, Getenv, Upstreams
from mockserver.cassettes.replay.player import Replay
from mockserver.core.exchange import Answer, Request, Responder
from mockserver.core.secrets import Secret

_NAME_BYTES = 200


def file_name_for(test: str) -> str:
    """The name of a test's own cassette, as pytest-recording makes it."""
    name = re.sub(r"""[<>?%*:|"'/\\]""", "-", test)
    if len(encoded := name.encode()) > _NAME_BYTES:
        name = f"{encoded[:_NAME_BYTES].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:12]}"
    return f"{name}.yaml"


def responder_for_test(
    path: Path,
    *,
    test: str = "",
    shared: bool | None = None,
    mode: str = "none",
    stand_in: str = "",
    getenv: Getenv = os.getenv,
    upstream: str | None = None,
    record_with: str = "",
    **matching: Any,
) -> Responder:
    """Raises CassetteError.

    Args:
        test: the test's name, or nothing if no other test can name this file.
        shared: whether other tests may need the recordings that bear no name. By default they may, if there
            is a `test`.
        stand_in: the key that the test's code was given in place of the real ones.
        getenv: gives the real keys and URLs, not those that point at the mock.
        record_with: what a user types before a record mode.
    """
    upstream = Secret(upstream or getenv(UPSTREAM_VARIABLE) or "")
    owner = Owner(test, bool(test) if shared is None else shared)
    if mode != "none" and mode not in MODES:
        raise CassetteError(
            f"the record mode is {mode!r}; choose none, once, new_episodes, update or rewrite"
        )
    if path.is_dir():
        try:
            return Replay(path, test=test, **matching)
        except NothingRecorded:
            return _NotRecorded(path, record_with)
    if mode == "none" or MODES[mode] == "once":
        found = file_for(path, test).interactions()
        if mode == "none" or any(each.is_for(test) for each in found):
            return _replay(path, found, owner, record_with, matching)
    upstreams = Upstreams(upstream or None, getenv, stand_in)
    return Recorder(path, upstreams, mode=mode, owner=owner, **matching)


def _replay(
    path: Path, found: list[Interaction], owner: Owner, record_with: str, matching: dict[str, Any]
) -> Responder:
    if not found:
        return _NotRecorded(path, record_with)
    has_own = bool(owner.name) and any(each.test == owner.name for each in found)
    if has_own or matching.get("in_order"):  # otherwise, as after a renaming, any that match will do
        found = recordings_for(owner.name, found, owner.shared)
    replay = known(found, matching).replay()
    replay.label = path.name
    replay.advice = f"If the change is intended, record it with: {record_with}update"
    if has_own and owner.shared:
        replay.required = lambda each: each.test == owner.name
    else:
        replay.required = lambda each: each.is_for(owner.name)
    return replay


class _NotRecorded(Responder):
    """Fails a test only when it makes a request: one that makes none has no cassette to miss."""

    uses_cassette = True

    def __init__(self, path: Path, record_with: str) -> None:
        self._message = f"Nothing is recorded in {path}. Record it with: {record_with}once"

    def respond(self, request: Request) -> Answer:
        return no_match(request, self._message)

    def unused(self) -> list[str]:
        return []
