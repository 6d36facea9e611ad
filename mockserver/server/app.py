"""The ASGI application. The request path is plain ASGI; Starlette is loaded only for `/_mock/`."""

import logging
from collections.abc import Awaitable, Callable
from functools import cached_property
from time import perf_counter

from mockserver import limits
from mockserver.server.asgi import ClientLeft, Receive, Scope, Send, read_body
from mockserver.server.delivery import Delivery, send_answer, wait_for_answer
from mockserver.server.guards import guard_admin, guard_browser
from mockserver.server.mounts import Mounts
from mockserver.wire.errors import mock_error
from mockserver.wire.exchange import Answer, Request


class App:
    def __init__(self, mounts: Mounts, token: str | None = None) -> None:
        self.mounts = mounts
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path: str = scope["path"]
        if path.startswith("/_mock/") or path == "/_mock":
            refusal = guard_admin(scope, self.token)
            return await (send_answer(refusal, send) if refusal else self.admin(scope, receive, send))
        mount, path = self.mounts.find(path)
        if mount is None:
            message = "Nothing is mounted at this URL. Its script may have been unmounted already."
            return await send_answer(mock_error(404, "mock_unknown_mount", message), send)
        headers = dict(scope["headers"])
        cors = guard_browser(scope["method"], headers) if b"origin" in headers else []
        refusal = None
        if isinstance(cors, Answer):
            if cors.outcome == "answered":
                return await send_answer(cors, send)
            refusal, cors = cors, []
        if not mount.keep_alive:
            cors.append((b"connection", b"close"))
        try:
            too_long = int(headers.get(b"content-length", 0)) > limits.BODY_BYTES
            raw = None if too_long else await read_body(receive)
        except ClientLeft:
            return None
        query = scope["query_string"].decode("latin-1")
        request = Request(scope["method"], path, query, scope["headers"], raw or b"")
        started = perf_counter()
        try:
            answer = refusal or (_too_long() if raw is None else mount.responder.respond(request))
            if not isinstance(answer, Answer):
                answer = await wait_for_answer(answer, receive)
        except Exception as error:
            answer = _internal_error(error)
        return await Delivery(request, answer, mount.journal, send, started, cors).run(receive)

    @cached_property
    def admin(self) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
        from mockserver.server.admin import admin_app

        return admin_app(self.mounts)


def _internal_error(error: Exception) -> Answer:
    logging.getLogger("mockserver").exception("The mock failed on a request")
    return mock_error(400, "mock_internal_error", f"The mock failed on this request: {error!r}")


def _too_long() -> Answer:
    message = f"The body is larger than the mock's limit of {limits.BODY_BYTES // limits.MB} MB."
    return mock_error(413, "mock_limit", message)
