"""Writing a response's head in one step.

uvicorn validates each header of each response, and OpenAI sends so many that this costs more than checking
the request. A script's headers were validated at load, so they are encoded once and written as they are.
"""

from mockserver.deliver.asgi import Send
from mockserver.exchange import Headers, encode_headers

_CHUNKED_OK = b"HTTP/1.1 200 OK\r\n%b%btransfer-encoding: chunked\r\n\r\n"
_KNOWN_SENDER = "uvicorn.protocols.http.httptools_impl"


def write_ok_head(send: Send, encoded: bytes, extra: Headers) -> bool:
    """Start a chunked 200 response. False when this connection needs the server's own handling."""
    if send.__module__ != _KNOWN_SENDER:
        return False
    cycle = send.__self__  # type: ignore[attr-defined]
    if not cycle.keep_alive or cycle.disconnected or cycle.flow.write_paused:
        return False
    cycle.response_started = cycle.chunked_encoding = True
    cycle.waiting_for_100_continue = False
    cycle.transport.write(_CHUNKED_OK % (encoded, encode_headers(extra)))
    return True
