"""The responder that forwards to a real server and writes each exchange down."""

import asyncio
import logging
import os
from collections.abc import Awaitable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from mockserver.apis import mock_error
from mockserver.apis.reading import Forgotten
from mockserver.cassettes.interaction import CassetteError, Interaction
from mockserver.cassettes.recording.capture import Capture
from mockserver.cassettes.recording.client import HttpError
from mockserver.cassettes.recording.forwarding import Forwarding
from mockserver.cassettes.recording.known import known
from mockserver.cassettes.recording.revision import MODES, Revision, is_error
from mockserver.cassettes.recording.upstream import UPSTREAM_VARIABLE, NotForwarded, Upstreams
from mockserver.cassettes.replay.matching import SlowMask, plain_body
from mockserver.cassettes.replay.player import Replay
from mockserver.core.exchange import Answer, Request, Responder, parse_body
from mockserver.core.secrets import Secret
from mockserver.redaction import redact
from mockserver.terminal import printable

_AFRESH = "Record it afresh, with --chat-record=rewrite or --overwrite."
_log = logging.getLogger("mockserver")


class Owner(NamedTuple):
    """The test that a recording is for."""

    name: str  # stored with each exchange; empty where the file is this test's alone
    shared: bool  # whether other tests may need the recordings that bear no name


class Recorder(Responder):
    """Forwards to `upstream`, a base URL, and records into a VCR.py cassette at `path`.

    Args:
        mode: "create" refuses a cassette that has recordings. "append" replays them, matched by `matching`
            (the options of `Replay`), and records the rest. "update" also drops what was not played, and
            "overwrite" replaces them all. Those two take effect on closing, if the run went well.
        linger: how many seconds closing waits for replies that are still coming in.
        owner: with one, closing drops nothing, and the test's harness calls `settle`.
    """

    uses_cassette = True

    def __init__(
        self,
        path: str | os.PathLike[str],
        upstream: str | Upstreams,
        *,
        mode: str = "create",
        linger: float = 60.0,
        owner: Owner | None = None,
        **matching: Any,
    ) -> None:
        if isinstance(upstream, str):
            upstream = Secret(upstream)  # a traceback shows this argument
            upstream = Upstreams(upstream)
        if mode not in MODES:
            raise ValueError(f"mode is {mode!r}; choose from create, append, update, overwrite")
        self.path = Path(path)
        if os.path.isdir(path) or self.path.suffix.lower() in (".json", ".har", ".gz"):  # noqa: PTH112
            raise CassetteError(f"{path}: recordings are written as VCR.py YAML; name a file like chat.yaml")
        self._upstreams, self._mode, self._linger, self._owner = upstream, MODES[mode], linger, owner
        test, shared = owner or ("", False)
        hold_errors = owner is not None or self._mode == "update"
        self._revision = Revision(self.path, self._mode, test, shared=shared, hold_errors=hold_errors)
        if self._mode == "once" and self._revision.old:
            raise CassetteError(f"{path}: already has recordings; choose to append to it or overwrite it")
        self._known = known([] if self._mode == "rewrite" else self._revision.old, matching)
        self._replay = self._known.replay()
        paid_for = [] if self._mode == "rewrite" else self._revision.left_over
        self._left_over = Replay.of([each for each in paid_for if not is_error(each)], **matching)
        self._open: set[Forwarding] = set()
        self._errors: dict[tuple[str, bytes], Interaction | None] = {}  # None for no answer at all
        self._accepted: list[Interaction] = []  # recorded refusals of a key that the upstream now takes
        self._asked = self._abandoned = self._settled = False
        self.label = f"recording {self.path.name}"
        self.failures: list[str] = []
        """Why the cassette is not what was asked for."""
        self.notes: list[str] = []
        """What else its user should know."""

    @property
    def recorded(self) -> int:
        return 0 if self._revision.goes_aside else len(self._revision.written)

    @property
    def dropped(self) -> int:
        return self._revision.dropped

    def create_file(self) -> None:
        """Write the empty cassette now. Otherwise it appears with the first exchange."""
        self._revision.create_file()

    def respond(self, request: Request) -> Answer | Awaitable[Answer]:
        self._asked = True
        try:
            body = parse_body(plain_body(request))
            repeat = not self._known.history.is_stateful(request.method, request.path, body)
            host = request.host if self._upstreams.names_own_host(request) else ""
            found = self._replay.find(request, repeat=repeat, host=host)
            if found and not (self._mode == "update" and found.interaction.key_refused):
                return found.answer
            if not found and (paid := self._left_over.find(request, repeat=False, host=host)):
                self._revision.add(paid.interaction, ())
                return paid.answer
            work = partial(self._forward, body, found.interaction if found else None)
            forwarding = Forwarding(request, self._upstreams.destination(request), work)
        except (SlowMask, NotForwarded, CassetteError) as error:
            self._errors[_identity(request)] = None
            return mock_error(request, 400, "mock_not_forwarded", str(error))
        self._open.add(forwarding)
        forwarding.done.add_done_callback(lambda _: self._open.discard(forwarding))
        return forwarding.answers.get()

    def unused(self) -> list[str]:
        shared = self._owner and self._owner.shared
        return [] if self._mode == "update" or shared else self._replay.unused()

    def unplayed(self) -> list[Interaction]:
        return self._replay.unplayed()

    def abandon(self) -> None:
        self._abandoned = True

    async def aclose(self) -> None:
        if self._open:
            await asyncio.wait([each.done for each in self._open], timeout=self._linger)
        for forwarding in list(self._open):
            if forwarding.stop():
                self._fail(
                    f"{self.path}: the recorder stopped while {forwarding.name} was still being answered"
                )
                self._open.discard(forwarding)
            else:
                await forwarding.done
        if self._owner is None and not self._settled:
            await asyncio.to_thread(self.settle, self._asked and not self._abandoned)
            for note in self.notes:
                _log.warning("%s", printable(note))
        self._revision.close()

    def settle(self, passed: bool) -> list[str]:
        """Call it once, after closing. Returns `failures`."""
        self._settled = True
        try:
            if passed and not self.failures:
                self._commit()
        except CassetteError as error:
            self._fail(str(error))
        finally:
            self._revision.close()
        if self._revision.goes_aside and self._revision.written:
            self.notes.append(f"The old recordings stay. The new ones are in {self._revision.aside.path}.")
        return self.failures

    def _commit(self) -> None:
        stale = self._revision.stale([*self._replay.unplayed(), *self._accepted])
        kept = [*set(self._known.interactions).difference(stale)] if stale else []
        left_out = self._known.conversations_in(stale)
        if left_out and left_out & self._known.conversations_in(kept):
            raise CassetteError(f"{self.path}: a turn of a recorded conversation was left out. {_AFRESH}")
        # An app that falls back passes a loose test during an outage. With no test, any error is suspect.
        usual = {each.status for each in self._revision.old if is_error(each)}
        for error in self._errors.values() if stale or self._revision.goes_aside else ():
            outage = error is None or error.retryable or error.key_refused
            if (outage or self._owner is None) and not (error and error.status in usual):
                raise CassetteError(
                    f"{self.path}: a request ended in {_in_words(error)}, so the old recordings stay. "
                    "To record the error in their place, delete them first."
                )
        self._revision.commit(stale)
        if refusal := next((each for each in self._revision.written if each.key_refused), None):
            self.notes.append(
                f"{self.path}: recorded that the upstream refused the key ({refusal.status}). "
                "If the key was wrong, an update with the right one mends the cassette."
            )
        if last := next((each for each in self._errors.values() if each and each.retryable), None):
            self.notes.append(
                f"{self.path}: recorded that a request ended in {_in_words(last)}, which every replay will "
                "repeat. If that was an outage or a rate limit, record it afresh."
            )

    def _forward(self, body: Any, refusal: Interaction | None, forwarding: Forwarding) -> None:
        """Runs on the exchange's thread. `refusal` is a recorded one that is being tried again."""
        request, destination = forwarding.request, forwarding.destination
        named = self._known.history.conversations_in(request.path, body)

        def spelled_out() -> bytes | None:
            if named:
                raise Forgotten
            return self._known.history.spelled_out(request.method, request.path, body)

        try:
            if named and named & self._known.conversations_in(self._replay.unplayed()):
                raise CassetteError(
                    f"{self.path}: a turn of a conversation changed, and the upstream would add it "
                    f"after the old ones. {_AFRESH}"
                )
            self._revision.prepare()
            forwarding.relay(partial(self._save, forwarding, refusal), spelled_out)
        except HttpError as error:
            self._errors[_identity(request)] = None
            message = f"The upstream {destination.name} did not answer ({error}). Nothing was recorded."
            forwarding.answer_with(mock_error(request, 502, "mock_upstream_unreachable", message))
        except Exception as error:
            forgotten = f"{self.path}: the upstream no longer has the recorded conversation. {_AFRESH}"
            self._fail(forgotten if isinstance(error, Forgotten) else redact(str(error) or repr(error)))
            forwarding.answer_with(mock_error(request, 400, "mock_not_recorded", self.failures[-1]))

    def _save(self, forwarding: Forwarding, refusal: Interaction | None, capture: Capture) -> None:
        interaction = replace(capture.interaction(), test=self._owner.name if self._owner else "")
        if not is_error(interaction):
            self._errors.pop(_identity(forwarding.request), None)
        else:
            self._errors[_identity(forwarding.request)] = interaction
            if interaction.key_refused and forwarding.destination.lacks_key:
                self.notes.append(
                    f"{forwarding.destination.name} was sent the stand-in key, since no variable holds a key "
                    f"for that host. Give the client its own key, or name the host in {UPSTREAM_VARIABLE}."
                )
            if refusal:
                return  # the recorded one stands
        self._revision.add(interaction, capture.request_headers)
        self._accepted += [refusal] if refusal else []

    def _fail(self, cause: str) -> None:
        self.failures.append(cause)
        _log.error("Not recorded: %s", printable(cause))


def _identity(request: Request) -> tuple[str, bytes]:
    """A retry has the same."""
    return f"{request.method} {request.host}{request.path}", request.raw


def _in_words(error: Interaction | None) -> str:
    if error is None or error.status < 400:
        return "a cut reply" if error else "no answer"
    return f"{'a refusal of the key' if error.key_refused else 'an error'} ({error.status})"
