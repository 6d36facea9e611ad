"""The page's own routes. They change with the page, so other clients use `/_mock/scripts`.

Entries are gathered on the event loop, where none can arrive meanwhile. They are read on another thread,
so that streams keep their pace.
"""

import os
from operator import attrgetter
from time import perf_counter
from typing import Any, NamedTuple

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from mockserver.apis import VENDORS
from mockserver.redaction import redact
from mockserver.server.entry import Entry
from mockserver.server.inspector.copying import as_curl, as_rule
from mockserver.server.inspector.entry_view import EntryView, shown_copy
from mockserver.server.inspector.page import show_page
from mockserver.server.mounts import EndedMount, Mounted, Mounts, base_path

_PAGE_SECONDS = 0.1
_UNPLAYED_SHOWN = 300


class _Poll(msgspec.Struct):
    after: int = 0  # the serial of the last entry that the page has asked about
    filter: str = ""
    open: str = ""  # the keys of replies that were still being sent, with commas between
    unplayed: str = ""  # a mount's id


class _Held(NamedTuple):
    serial: int
    mount: Mounted | EndedMount
    entry: Entry


def routes(mounts: Mounts) -> list[Route]:
    feed = _Feed(mounts)
    exchange = "/_mock/inspector/exchange/{mount}/{number:int}"
    return [
        Route("/_mock/", show_page),
        Route("/_mock/inspector/rows", feed.rows),
        Route(exchange, feed.exchange),
        Route(f"{exchange}/curl", feed.curl),
        Route(f"{exchange}/rule", feed.rule),
    ]


class _Feed:
    def __init__(self, mounts: Mounts) -> None:
        self._mounts = mounts
        self._run = os.urandom(3).hex()  # a server that starts again numbers its requests afresh

    async def rows(self, request: Request) -> Response:
        try:
            poll = msgspec.convert(dict(request.query_params), _Poll, strict=False)
        except msgspec.ValidationError as error:
            raise HTTPException(400, str(error)) from None
        known = self._known()
        fresh = [
            _Held(entry.serial, mount, entry)
            for mount in known.values()
            if mount.journal.last_serial > poll.after
            for entry in mount.journal.entries()
            if entry.serial > poll.after
        ]
        fresh.sort(key=attrgetter("serial"))
        page = {
            "run": self._run,
            "newest": fresh[-1].serial if fresh else poll.after,
            "mounts": [_summary(mount, request) for mount in known.values()],
            "unplayed": _unplayed(known.get(poll.unplayed)),
        }
        return _json(page | await run_in_threadpool(_scan, _still_held(poll.open, known) + fresh, poll))

    async def exchange(self, request: Request) -> Response:
        mount, entry = self._named(request)
        earlier = _before(entry, mount)
        view = await run_in_threadpool(lambda: EntryView(entry).view(earlier))
        return _json(view | {"key": _key(mount, entry), "mount": mount.id, "label": mount.label})

    async def curl(self, request: Request) -> Response:
        mount, entry = self._named(request)
        return _json(await run_in_threadpool(lambda: as_curl(shown_copy(entry), _root(mount, request))))

    async def rule(self, request: Request) -> Response:
        mount, entry = self._named(request)
        script = mount.responder.script_text if isinstance(mount, Mounted) else mount.script_text
        earlier = _before(entry, mount)
        rule = await run_in_threadpool(lambda: as_rule(shown_copy(entry), earlier, script))
        if rule is None:
            raise HTTPException(400, "No rule can answer this request.")
        return _json(rule)

    def _known(self) -> dict[str, Mounted | EndedMount]:
        """The live mounts are read first, so that one which ends meanwhile is not missed."""
        mounts: list[Mounted | EndedMount] = [*self._mounts.all(), *self._mounts.ended]
        return {mount.id: mount for mount in mounts}

    def _named(self, request: Request) -> tuple[Mounted | EndedMount, Entry]:
        mount, number = self._known().get(request.path_params["mount"]), request.path_params["number"]
        if mount is None:
            raise HTTPException(404, "Its mount has ended, and the mock no longer holds its requests.")
        if entry := mount.journal.entry(number):
            return mount, entry
        if 0 < number <= mount.journal.dropped:
            raise HTTPException(404, f"The journal has dropped request #{number} to stay within its limit.")
        raise HTTPException(404, f"This mount has had no request #{number}.")


def _scan(held: list[_Held], poll: _Poll) -> dict[str, Any]:
    """The rows that fit the filter, for as many entries as a short time allows."""
    deadline, after = perf_counter() + _PAGE_SECONDS, poll.after
    rows, still_open = [], []
    for serial, mount, entry in held:
        view, key = EntryView(entry), _key(mount, entry)
        if view.mentions(poll.filter, mount.label):
            rows.append(view.row() | {"key": key, "mount": mount.id, "serial": serial})
        if view.ending is None:
            still_open.append(key)
        after = max(after, serial)
        if after > poll.after and perf_counter() > deadline:
            break
    return {"rows": rows, "after": after, "open": still_open}


def _key(mount: Mounted | EndedMount, entry: Entry) -> str:
    return f"{mount.id}/{entry.number}"


def _still_held(keys: str, known: dict[str, Mounted | EndedMount]) -> list[_Held]:
    held = []
    for key in keys.split(","):
        mount_id, _, number = key.partition("/")
        mount = known.get(mount_id)
        if mount and number.isdecimal() and (entry := mount.journal.entry(int(number[:18]))):
            held.append(_Held(entry.serial, mount, entry))
    return held


def _before(entry: Entry, mount: Mounted | EndedMount) -> list[Entry]:
    return [each for each in mount.journal.entries() if each.number < entry.number]


def _root(mount: Mounted | EndedMount, request: Request) -> str:
    return str(request.base_url).rstrip("/") + base_path(mount.id)


def _summary(mount: Mounted | EndedMount, request: Request) -> dict[str, Any]:
    return {
        "id": mount.id,
        "label": mount.label,
        "base_url": _root(mount, request) + VENDORS[0].base_path,
        "variables": "\n".join(
            f"{each.base_url_variables[0]}={_root(mount, request)}{each.base_path}" for each in VENDORS
        ),
        "requests": mount.journal.count,
        "problems": mount.journal.problems.count,
        "dropped": mount.journal.dropped,
        "ended": isinstance(mount, EndedMount),
        "reload_error": mount.responder.reload_error if isinstance(mount, Mounted) else None,
    }


def _unplayed(mount: Mounted | EndedMount | None) -> dict[str, Any]:
    lines = (
        mount.responder.not_yet_played() if isinstance(mount, Mounted) else mount.unplayed if mount else []
    )
    return {"count": len(lines), "lines": lines[:_UNPLAYED_SHOWN]}


def _json(value: Any) -> Response:
    headers = {"x-content-type-options": "nosniff", "cache-control": "no-store"}
    return Response(redact(msgspec.json.encode(value)), 200, headers, "application/json")
