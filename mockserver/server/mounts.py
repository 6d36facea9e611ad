"""Mounts: each has its own URL, responder and journal, so that parallel tests never meet."""

import os
import threading
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from mockserver import limits
from mockserver.apis import VENDORS
from mockserver.core.exchange import Answer, Request, Responder
from mockserver.server.entry import Entry
from mockserver.server.journal import Journal, SharedBudget

DEFAULT_ID = "default"
PREFIX = "/_m/"


class TooManyMounts(RuntimeError):
    pass


def base_path(mount_id: str) -> str:
    return "" if mount_id == DEFAULT_ID else PREFIX + mount_id


class Mounted:
    """A responder at its own URL, with its own journal."""

    def __init__(
        self, mount_id: str, responder: Responder, journal: Journal, label: str, keep_alive: bool
    ) -> None:
        self.id = mount_id
        self.responder = responder
        self.journal = journal
        self.label = label
        self.keep_alive = keep_alive  # when False, every reply says `connection: close`
        self.key_aliases: dict[
            str, str
        ] = {}  # a header that has one of these keys is read as having its value

    def base_url(self, origin: str) -> str:
        return f"{origin}{base_path(self.id)}{VENDORS[0].base_path}"


class EndedMount(NamedTuple):
    """What the inspector can still show of a mount. Its responder has been let go."""

    id: str
    label: str
    journal: Journal
    unplayed: list[str]
    script_text: str


class Mounts:
    def __init__(
        self, default: Responder, listener: Callable[[Entry], None] | None = None, *, keep_alive: bool = True
    ) -> None:
        self.by_id: dict[str, Mounted] = {}
        self.ended: list[EndedMount] = []
        self.successor: Callable[[str], Mounted | None] = lambda _: None  # for an id that is not mounted
        self._removing = threading.Lock()
        self._budget = SharedBudget(lambda: [mount.journal for mount in self.all()])
        self._listener = listener
        self.default = self._add(DEFAULT_ID, default, "", keep_alive)

    def all(self) -> list[Mounted]:
        return list(self.by_id.values())

    def add(self, responder: Responder, label: str) -> Mounted:
        if len(self.by_id) > limits.MOUNTS:
            raise TooManyMounts(f"The mock is at its limit of {limits.MOUNTS:,} mounts. Unmount some.")
        return self._add(os.urandom(8).hex(), responder, label, self.default.keep_alive)

    def _add(self, mount_id: str, responder: Responder, label: str, keep_alive: bool) -> Mounted:
        mount = Mounted(mount_id, responder, Journal(self._budget), label or responder.label, keep_alive)
        mount.journal.listener = self._listener
        self.by_id[mount.id] = mount
        return mount

    def remove(self, mount_id: str) -> bool:
        """Whether it was mounted. Any thread may call this."""
        with self._removing:
            mount = self.by_id.get(mount_id)
            if mount and mount.journal.count:
                self._keep(mount)
            return self.by_id.pop(mount_id, None) is not None

    def _keep(self, mount: Mounted) -> None:
        responder = mount.responder
        kept = EndedMount(
            mount.id, mount.label, mount.journal, responder.not_yet_played(), responder.script_text
        )
        ended = [*self.ended, kept][-limits.ENDED_MOUNTS :]
        size = sum(each.journal.size for each in ended)
        while size > limits.JOURNAL_BYTES and len(ended) > 1:
            size -= ended.pop(0).journal.size
        self.ended = ended

    def respond(self, responder: Responder, request: Request) -> Answer | Awaitable[Answer]:
        """Every request to a mount passes through here, so this is what the sweep wraps."""
        return responder.respond(request)

    def find(self, path: str) -> tuple[Mounted | None, str]:
        """The mount that a path belongs to, and the rest of the path."""
        if not path.startswith(PREFIX):
            return self.default, path
        mount_id, slash, rest = path[len(PREFIX) :].partition("/")
        return self.by_id.get(mount_id) or self.successor(mount_id), slash + rest
