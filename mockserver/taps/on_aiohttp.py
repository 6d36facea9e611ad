"""The tap on aiohttp."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from http.client import responses
from inspect import signature
from types import ModuleType, SimpleNamespace
from typing import Any

import aiohttp
from aiohttp.helpers import TimerNoop
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from mockserver.core.exchange import Ending, Headers
from mockserver.taps.calls import Call, Refuse, Reply, decoded, encoded
from mockserver.taps.passage import AsyncPieces, Passage, Pieces, mark_live, routed
from mockserver.taps.patching import Hooks

__tracebackhide__ = True


def hooks(_: ModuleType) -> Hooks:
    return {
        aiohttp.ClientSession: {"_request": partial(partial, _request)},
        aiohttp.BaseConnector: {"connect": partial(partial, _connect)},
    }


async def _request(session: Any, beneath: Any, method: str, str_or_url: Any, **options: Any) -> Any:
    try:
        passage = _AiohttpPassage(session, partial(beneath, method, str_or_url), method, str_or_url, options)
    except (ValueError, TypeError):  # aiohttp has its own way to say what is wrong
        return await beneath(method, str_or_url, **options)
    response = await passage.run()
    if callable(passage.check_status):
        await passage.check_status(response)
    elif passage.check_status:
        response.raise_for_status()
    return response


async def _connect(_connector: Any, beneath: Any, req: Any, *args: Any, **options: Any) -> Any:
    mark_live(_connector, beneath)
    if found := routed():
        passage, route = found
        if isinstance(route, Refuse):
            raise aiohttp.ClientConnectorError(req.connection_key, OSError(0, route.reason))
        req.url, req.proxy = URL(route.url, encoded=True), None
        req.headers.update(passage.added_headers)
    return await beneath(req, *args, **options)


class _AiohttpPassage(Passage):
    def __init__(self, session: Any, beneath: Any, method: str, named: Any, options: dict[str, Any]) -> None:
        self._session, self._beneath, self._options = session, beneath, options
        self._url = session._build_url(named)
        if params := options.get("params"):
            self._url = self._url.update_query(params)
        check = options.get("raise_for_status")
        self.check_status = session._raise_for_status if check is None else check
        timeout = options.get("timeout", session.timeout)
        if not isinstance(timeout, aiohttp.ClientTimeout):
            timeout = (
                aiohttp.ClientTimeout(timeout) if isinstance(timeout, float | int | None) else session.timeout
            )
        self._timeout = timeout
        read = min(filter(None, (timeout.sock_read, timeout.total)), default=None)
        headers = session._prepare_headers(options.get("headers"))
        body = _body(session, options)
        super().__init__(Call("aiohttp", method, str(self._url), headers.items(), body, read, is_async=True))

    async def send(self) -> Any:
        if self.steps and self.check_status:  # the status to check is the one that the app gets
            return await self._beneath(**self._options | {"raise_for_status": False})
        response = await self._beneath(**self._options)
        self.check_status = None  # that has been done
        return response

    async def send_past_mocks(self) -> Any:
        call, session, loop = self.call, self._session, asyncio.get_running_loop()
        request: Any = aiohttp.ClientRequest(
            call.method, self._url, headers=call.headers, data=call.body, loop=loop
        )
        connection = await session.connector.connect(request, traces=[], timeout=self._timeout)
        connection.protocol.set_response_params(read_timeout=call.read_timeout)
        response = await request.send(connection)
        await response.start(connection)
        return response

    def watch(self, response: Any) -> Reply:
        reply = Reply(response.status, encoded(response.headers.items()))
        if response._body is None:
            response.content = _Body(AsyncPieces(response.content.iter_any(), reply))
        else:  # VCR.py made it, with its body already read
            reply.received, reply.complete = [response._body], True
        return reply

    async def drain(self, response: Any) -> None:
        await response.read()

    def play(self, status: int, headers: Headers, pieces: Pieces) -> Any:
        sent = CIMultiDictProxy(CIMultiDict(self.call.headers))
        known = {
            "timer": TimerNoop(),
            "request_info": aiohttp.RequestInfo(self._url, self.call.method, sent, self._url),
            "traces": [],
            "loop": asyncio.get_running_loop(),
            "stream_writer": SimpleNamespace(output_size=0),
        }
        names = list(signature(aiohttp.ClientResponse).parameters)[2:]  # they differ between versions
        arguments: dict[str, Any] = {name: known.get(name) for name in names}
        response: Any = aiohttp.ClientResponse(self.call.method, self._url, **arguments)
        response.status, response.reason = status, responses.get(status, "")
        response.version = aiohttp.HttpVersion11
        response._headers = CIMultiDictProxy(CIMultiDict(decoded(headers)))
        response._raw_headers = tuple(headers)
        response.content = _Body(AsyncPieces(pieces))
        return response

    def error(self, ending: Ending, *, in_body: bool) -> Exception:
        if ending is Ending.DISCONNECT:
            cut = aiohttp.ClientPayloadError("Response payload is not completed")
            return cut if in_body else aiohttp.ServerDisconnectedError()
        if self.call.read_timeout != self._timeout.sock_read:
            return asyncio.TimeoutError()
        timeout = getattr(aiohttp, "SocketTimeoutError", aiohttp.ServerTimeoutError)
        return timeout("Timeout on reading data from socket")


class _Connection:
    """What a stream reader asks of its connection, in any version."""

    connected = True
    _reading_paused = False

    def pause_reading(self) -> None:
        pass

    def resume_reading(self, resume_parser: bool = True) -> None:
        pass


class _Body(aiohttp.StreamReader):
    """Takes the next piece whenever its reader would wait."""

    def __init__(self, pieces: AsyncIterator[bytes]) -> None:
        connection: Any = _Connection()
        super().__init__(connection, 2**18, loop=asyncio.get_running_loop())
        self._pieces = pieces

    async def _wait(self, func_name: str) -> None:
        data = await anext(self._pieces, None)
        if data is None:
            self.feed_eof()
        else:
            self.feed_data(data)


def _body(session: Any, options: dict[str, Any]) -> bytes:
    data = options.get("data")
    if options.get("json") is not None:
        data = session._json_serialize(options["json"])
    data = getattr(data, "_value", data)  # a payload
    return data.encode() if isinstance(data, str) else data if isinstance(data, bytes) else b""
