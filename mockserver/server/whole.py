"""Sending a response that has no delay in it as one write.

ASGI sends the head and the body apart, which is two system calls, and uvicorn validates each of OpenAI's many
headers every time. A script's headers were validated at load, so here the response is framed whole, and
uvicorn is given it as the body of a response that it takes to have started.
"""

from mockserver.server.asgi import Send

_CHUNKED_OK = (
    b"HTTP/1.1 200 OK\r\n%bconnection: keep-alive\r\ntransfer-encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n"
)
_KNOWN_SENDER = "uvicorn.protocols.http.httptools_impl"


def stays_open(send: Send) -> bool:
    """Whether the server will keep this connection after the response."""
    return bool(send.__self__.keep_alive)  # type: ignore[attr-defined]


def frame_whole(send: Send, encoded_headers: bytes, body: bytes) -> bytes | None:
    """The bytes to give `send` as its only message, or None when the response must go the ordinary way."""
    cycle = send.__self__  # type: ignore[attr-defined]
    if not (send.__module__ == _KNOWN_SENDER and cycle.keep_alive and body):
        return None
    response = _CHUNKED_OK % (encoded_headers, len(body), body)
    cycle.response_started, cycle.expected_content_length = True, len(response)
    return response
