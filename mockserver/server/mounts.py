"""Mounts: each has its own URL, responder and journal, so that parallel tests never meet."""

import os
from collections.abc import Callable

from mockserver import limits
from mockserver.server.entry import Entry
from mockserver.server.journal import Journal, SharedBudget
from mockserver.wire.exchange import Responder

DEFAULT_ID = "default"
PREFIX = "/_m/"


class TooManyMounts(RuntimeError):
    pass


class Mount:
    """A responder at its own URL, with its own journal."""

    def __init__(
        self, mount_id: str, responder: Responder, journal: Journal, label: str, keep_alive: bool
    ) -> None:
        self.id = mount_id
        self.responder = responder
        self.journal = journal
        self.label = label
        self.keep_alive = keep_alive  # when False, every reply says `connection: close`

    def base_url(self, origin: str) -> str:
        return f"{origin}/v1" if self.id == DEFAULT_ID else f"{origin}{PREFIX}{self.id}/v1"


class Mounts:
    def __init__(
        self, default: Responder, listener: Callable[[Entry], None] | None = None, *, keep_alive: bool = True
    ) -> None:
        self.by_id: dict[str, Mount] = {}
        self._budget = SharedBudget(lambda: [mount.journal for mount in self.all()])
        self._listener = listener
        self.default = self._add(DEFAULT_ID, default, "", keep_alive)

    def all(self) -> list[Mount]:
        return list(self.by_id.values())

    def add(self, responder: Responder, label: str) -> Mount:
        if len(self.by_id) > limits.MOUNTS:
            raise TooManyMounts(f"The mock is at its limit of {limits.MOUNTS:,} mounts. Unmount some.")
        return self._add(os.urandom(8).hex(), responder, label, self.default.keep_alive)

    def _add(self, mount_id: str, responder: Responder, label: str, keep_alive: bool) -> Mount:
        mount = Mount(mount_id, responder, Journal(self._budget), label or responder.label, keep_alive)
        mount.journal.listener = self._listener
        self.by_id[mount.id] = mount
        return mount

    def find(self, path: str) -> tuple[Mount | None, str]:
        """The mount that a path belongs to, and the rest of the path."""
        if not path.startswith(PREFIX):
            return self.default, path
        mount_id, slash, rest = path[len(PREFIX) :].partition("/")
        return self.by_id.get(mount_id), slash + rest
