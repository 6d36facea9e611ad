"""The tap on httpx, and on httpx2, which has the same parts under other names."""

from collections.abc import Callable
from datetime import timedelta
from functools import cache, partial
from importlib import import_module
from inspect import isawaitable, ismethod
from types import ModuleType
from typing import Any

from mockserver.core.exchange import Ending, Headers
from mockserver.taps.calls import Call, Redirect, Refuse, Reply, decoded, encoded
from mockserver.taps.misses import is_miss
from mockserver.taps.passage import AsyncPieces, Passage, Pieces, mark_live, noted, routed, run_sync
from mockserver.taps.patching import Hooks

__tracebackhide__ = True

_APP_TRANSPORTS = {"ASGITransport", "WSGITransport", "_TestClientTransport", "TestClientTransport"}
_OWN_NETWORK = ("httpx_curl_cffi", "pyreqwest")  # these transports connect where no tap can see
_CUT_IN_BODY = "peer closed connection without sending complete message body (incomplete chunked read)"


def hooks(library: ModuleType) -> Hooks:
    if library.__name__.startswith("httpcore"):
        return {
            pool: {"_requests": mark_live} for pool in (library.ConnectionPool, library.AsyncConnectionPool)
        }
    return _client_hooks(library)


def _client_hooks(httpx: ModuleType) -> Hooks:
    def send(client: Any, beneath: Any, request: Any) -> Any:
        return run_sync(_HttpxPassage(httpx, client, beneath, request).run())

    async def send_async(client: Any, beneath: Any, request: Any) -> Any:
        return await _HttpxPassage(httpx, client, beneath, request).run()

    def send_whole(client: Any, beneath: Any, request: Any, **options: Any) -> Any:
        response = send(client, partial(beneath, **options), request)
        if not options.get("stream"):
            response.read()
        return response

    async def send_whole_async(client: Any, beneath: Any, request: Any, **options: Any) -> Any:
        response = await send_async(client, partial(beneath, **options), request)
        if not options.get("stream"):
            await response.aread()
        return response

    return {
        httpx.Client: {
            "_send_single_request": partial(partial, send),
            "send": partial(_over_vcr, send_whole),
        },
        httpx.AsyncClient: {
            "_send_single_request": partial(partial, send_async),
            "send": partial(_over_vcr, send_whole_async),
        },
        httpx.HTTPTransport: {"_pool": partial(_pool_for, httpx, False)},
        httpx.AsyncHTTPTransport: {"_pool": partial(_pool_for, httpx, True)},
    }


def _over_vcr(tapped: Callable[..., Any], client: Any, send: Any) -> Any:
    """Up to version 5, VCR.py replaces `send`, which is above the usual place of the tap."""
    is_vcr = ismethod(send) and getattr(send, "__globals__", {}).get("__name__") == "vcr.stubs.httpx_stubs"
    return partial(tapped, client, send) if is_vcr else send


class _HttpxPassage(Passage):
    def __init__(self, httpx: ModuleType, client: Any, beneath: Callable[[Any], Any], request: Any) -> None:
        self._httpx, self._client, self._beneath, self._request = httpx, client, beneath, request
        self._is_async = isinstance(client, httpx.AsyncClient)
        self._transport = type(client._transport_for_url(request.url))
        call = Call(
            httpx.__name__,
            request.method,
            str(request.url),
            decoded(request.headers.raw),
            getattr(request, "_content", b""),
            request.extensions.get("timeout", {}).get("read"),
            is_async=self._is_async,
            to_app=any(cls.__name__ in _APP_TRANSPORTS for cls in self._transport.__mro__),
        )
        super().__init__(call)

    async def send(self) -> Any:
        if self.route and self._transport.__module__.startswith(_OWN_NETWORK):
            return await self.send_past_mocks()
        return await _result(self._beneath(self._request))

    async def send_past_mocks(self) -> Any:
        assert self.route
        request, transports = self._request, self._httpx._transports.default
        with transports.map_httpcore_exceptions():
            pool = _Pool(self._httpx, self._is_async, self, self.route)
            reply = await pool.follow_route(request)
        stream = transports.AsyncResponseStream if self._is_async else transports.ResponseStream
        return self._response(reply.status, reply.headers, stream(reply.stream))

    def watch(self, response: Any) -> Reply:
        if hasattr(response, "_content"):  # a mock made it, with its body already read
            reply = Reply(response.status_code, response.headers.raw)
            reply.received, reply.complete = [response.content], True
            return reply
        encoding = response.headers.get("content-encoding")
        reply = Reply(
            response.status_code, response.headers.raw, encoding and partial(self._inflate, encoding)
        )
        stream = response.stream
        pieces = partial(_noted_stream, stream, reply, self._is_async)
        response.stream = _stream_class(self._httpx)(pieces, stream)
        return reply

    async def drain(self, response: Any) -> None:
        try:
            await _result(response.aread() if self._is_async else response.read())
        finally:
            await _result(response.aclose() if self._is_async else response.close())

    def play(self, status: int, headers: Headers, pieces: Pieces) -> Any:
        stream = _stream_class(self._httpx)(lambda: AsyncPieces(pieces) if self._is_async else pieces)
        return self._response(status, headers, stream)

    def error(self, ending: Ending, *, in_body: bool) -> Exception:
        kind, message = self._httpx.ReadTimeout, "timed out"
        if ending is Ending.DISCONNECT:
            kind = self._httpx.RemoteProtocolError
            message = _CUT_IN_BODY if in_body else "Server disconnected without sending a response."
        error: Exception = kind(message, request=self._request)
        return error

    def _response(self, status: int, headers: Headers, stream: Any) -> Any:
        response = self._httpx.Response(status, headers=headers, stream=stream, request=self._request)
        response.default_encoding = self._client._default_encoding
        response.elapsed = timedelta()
        return response

    def _inflate(self, encoding: str, data: bytes) -> bytes:
        try:
            return bytes(
                self._httpx.Response(200, headers={"content-encoding": encoding}, content=data).content
            )
        except self._httpx.DecodingError:
            return b""


def _noted_stream(stream: Any, reply: Reply, is_async: bool) -> Pieces:
    return AsyncPieces(aiter(stream), reply) if is_async else noted(stream, reply)


@cache
def _stream_class(httpx: Any) -> Any:
    class Stream(httpx.SyncByteStream, httpx.AsyncByteStream):  # type: ignore[misc]
        def __init__(self, pieces: Callable[[], Any], original: Any = None) -> None:
            self._pieces, self._original = pieces, original

        def __iter__(self) -> Any:
            return self._pieces()

        __aiter__ = __iter__

        def close(self) -> None:
            if self._original:
                self._original.close()

        async def aclose(self) -> None:
            if self._original:
                await self._original.aclose()

        def __getattr__(self, name: str) -> Any:
            return getattr(self._original, name)

    return Stream


def _pool_for(httpx: ModuleType, is_async: bool, _transport: Any, own: Any) -> Any:
    """The route is followed here, below the app's own transports, so that their retries still run."""
    if not (found := routed()):
        return own
    passage, route = found
    if route == Redirect(passage.call.url) and "Proxy" not in type(own).__name__:
        return own
    return _Pool(httpx, is_async, passage, route)


class _UnmockedError(Exception):
    pass


class _NoNetwork:
    def connect_tcp(self, *_: Any, **__: Any) -> Any:
        raise _UnmockedError


class _Pool:
    """Stands in for a transport's connection pool."""

    def __init__(self, httpx: ModuleType, is_async: bool, passage: Passage, route: Redirect | Refuse) -> None:
        self._core = import_module(httpx.__name__.replace("httpx", "httpcore"))
        self._is_async, self._passage, self._route = is_async, passage, route

    def handle_request(self, request: Any) -> Any:
        return run_sync(self.handle_async_request(request))

    async def handle_async_request(self, request: Any) -> Any:
        """respx and some versions of VCR.py patch the pool's class, so a pool with no network asks them."""
        pool = self._core.AsyncConnectionPool if self._is_async else self._core.ConnectionPool
        try:
            return await self._send(pool(network_backend=_NoNetwork()), request)
        except Exception as error:
            if not isinstance(error, _UnmockedError) and not is_miss(error):
                raise
        return await self.follow_route(request)

    async def follow_route(self, original: Any) -> Any:
        core, self._passage.live = self._core, True
        if isinstance(self._route, Refuse):
            raise core.ConnectError(self._route.reason)
        url = core.URL(self._route.url)
        auto = import_module(f"{core.__name__}._backends.auto")
        backend = auto.AutoBackend() if self._is_async else core.SyncBackend()
        stream = await _result(backend.connect_tcp(url.host.decode(), url.origin.port))
        connection = core.AsyncHTTP11Connection if self._is_async else core.HTTP11Connection
        return await self._send(connection(url.origin, stream), self._moved(original, url))

    def _moved(self, original: Any, url: Any) -> Any:
        """Apart from any frame that can raise, since pytest may print its locals, and these hold a key."""
        ours = [(b"host", b"%b:%d" % (url.host, url.origin.port)), (b"connection", b"close")]
        ours += encoded(self._passage.added_headers.items())
        theirs = getattr(original.headers, "raw", original.headers)  # it may be httpx's request or httpcore's
        headers = ours + [header for header in theirs if header[0].lower() not in dict(ours)]
        return self._core.Request(
            original.method, url, headers=headers, content=original.stream, extensions=original.extensions
        )

    async def _send(self, sender: Any, request: Any) -> Any:
        return (
            await sender.handle_async_request(request) if self._is_async else sender.handle_request(request)
        )


async def _result(value: Any) -> Any:
    return await value if isawaitable(value) else value
