"""The routes under `/_mock/`. A script mounted here is only data: it can name no file, code or host."""

from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from mockserver import limits
from mockserver.apis import VENDORS
from mockserver.documents import DocumentError, parse_json
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import Script, load_script
from mockserver.server.delivery import ClientLeft, read_body
from mockserver.server.inspector import feed
from mockserver.server.mounts import DEFAULT_ID, Mounted, Mounts, TooManyMounts

VERSION = 1

_CODES = {400: "mock_bad_request", 404: "mock_not_found", 413: "mock_limit", 429: "mock_limit"}
_HEADERS = {"x-content-type-options": "nosniff", "cache-control": "no-store"}


def admin_app(mounts: Mounts) -> Starlette:
    routes = [
        *feed.routes(mounts),
        Route("/_mock/health", _health),
        Route("/_mock/scripts", _list),
        Route("/_mock/scripts", _add, methods=["POST"]),
        Route("/_mock/scripts/{id}", _unmount, methods=["DELETE"]),
        Route("/_mock/scripts/{id}/journal", _journal),
        Route("/_mock/scripts/{id}/journal/{number}", _entry),
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: _error, DocumentError: _error})
    app.state.mounts = mounts
    return app


async def _health(_: Request) -> Response:
    return _json({"status": "ok"})


async def _list(request: Request) -> Response:
    return _json(
        {"version": VERSION, "scripts": [_summary(s, request) for s in request.app.state.mounts.all()]}
    )


async def _add(request: Request) -> Response:
    keep_alive = request.query_params.get("keep_alive")
    if keep_alive not in (None, "true", "false"):
        raise HTTPException(400, "keep_alive must be true or false.")
    responder = ScriptResponder(await _posted_script(request))
    try:
        mount = request.app.state.mounts.add(responder, request.query_params.get("label", "")[:200])
    except TooManyMounts as error:
        raise HTTPException(429, str(error)) from None
    if keep_alive:
        mount.keep_alive = keep_alive == "true"
    return _json({"id": mount.id, "base_url": _base_url(mount, request)}, 201)


async def _unmount(request: Request) -> Response:
    mount = _named_mount(request)
    if mount.id == DEFAULT_ID:
        raise HTTPException(400, "The default script cannot be unmounted.")
    request.app.state.mounts.remove(mount.id)
    await mount.responder.aclose()
    return Response(status_code=204)


async def _journal(request: Request) -> Response:
    mount, query = _named_mount(request), request.query_params
    since = _whole_number("since", query.get("since", "0"))
    entries = mount.journal.entries(since)
    if "limit" in query:
        entries = entries[: _whole_number("limit", query["limit"])]
    page = {
        "version": VERSION,
        "entries": [entry.to_json() for entry in entries],
        "next": entries[-1].number if entries else since,
        "dropped": mount.journal.dropped,
        "problems": mount.journal.problems.count,
        "problem_lines": mount.journal.problems.lines(),
        "warnings": mount.journal.warnings.count,
        "warning_lines": mount.journal.warnings.lines(),
        "unused_replies": mount.responder.unused(),
    }
    return _json(page)


async def _entry(request: Request) -> Response:
    number = _whole_number("The entry's number", request.path_params["number"])
    entry = _named_mount(request).journal.entry(number)
    if entry is None:
        raise HTTPException(404, f"The journal does not hold entry {number}.")
    return _json(entry.to_json())


async def _posted_script(request: Request) -> Script:
    try:
        raw = await read_body(request.receive, limits.DOCUMENT_BYTES)
        if raw is None:
            limit = limits.DOCUMENT_BYTES // limits.MB
            raise HTTPException(413, f"The script is larger than the mock's limit of {limit} MB.")
        data = parse_json(raw.decode("utf-8-sig"))
    except (UnicodeDecodeError, ClientLeft):
        raise HTTPException(400, "The script must be JSON in UTF-8.") from None
    if not isinstance(data, dict):  # load_script would take a string for a path
        raise DocumentError("a script is a JSON object, with 'rules' or 'replies' at its top level.")
    return load_script(data)


def _named_mount(request: Request) -> Mounted:
    mounts: Mounts = request.app.state.mounts
    mount = mounts.by_id.get(request.path_params["id"])
    if mount is None:
        raise HTTPException(404, "No script with this id is mounted.")
    return mount


def _summary(mount: Mounted, request: Request) -> dict[str, Any]:
    return {
        "id": mount.id,
        "base_url": _base_url(mount, request),
        "label": mount.label,
        "requests": mount.journal.count,
        "problems": mount.journal.problems.count,
        "warnings": mount.journal.warnings.count,
        "dropped": mount.journal.dropped,
    }


def _base_url(mount: Mounted, request: Request) -> str:
    return mount.base_url(str(request.base_url).rstrip("/"))


def _whole_number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise HTTPException(400, f"{name} must be a whole number.")
    return int(text)


async def _error(_: Request, error: Exception) -> Response:
    status, code, message = 400, "mock_bad_script", str(error).encode(errors="backslashreplace").decode()
    if isinstance(error, HTTPException):
        status, code, message = error.status_code, _CODES.get(error.status_code, _CODES[400]), error.detail
    return Response(VENDORS[0].envelope(status, code, message), status, _HEADERS, "application/json")


def _json(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, _HEADERS, "application/json")
