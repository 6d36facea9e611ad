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


class Site:
    """The server's side of a mount."""

    def __init__(self, site_id: str, responder: Responder, journal: Journal, label: str) -> None:
        self.id = site_id
        self.responder = responder
        self.journal = journal
        self.label = label

    def base_url(self, origin: str) -> str:
        return f"{origin}/v1" if self.id == DEFAULT_ID else f"{origin}{PREFIX}{self.id}/v1"


class Sites:
    def __init__(self, default: Responder, listener: Callable[[Entry], None] | None = None) -> None:
        self.by_id: dict[str, Site] = {}
        self._budget = SharedBudget(lambda: [site.journal for site in self.all()])
        self._listener = listener
        self.default = self.add(default, "", DEFAULT_ID)

    def all(self) -> list[Site]:
        return list(self.by_id.values())

    def add(self, responder: Responder, label: str, site_id: str | None = None) -> Site:
        if len(self.by_id) > limits.MOUNTS:
            raise TooManyMounts(f"The mock is at its limit of {limits.MOUNTS:,} mounts. Unmount some.")
        label = label or responder.label
        site = Site(site_id or os.urandom(8).hex(), responder, Journal(self._budget), label)
        site.journal.listener = self._listener
        self.by_id[site.id] = site
        return site

    def find(self, path: str) -> tuple[Site | None, str]:
        """The mount that a path belongs to, and the rest of the path."""
        if not path.startswith(PREFIX):
            return self.default, path
        site_id, slash, rest = path[len(PREFIX) :].partition("/")
        return self.by_id.get(site_id), slash + rest
