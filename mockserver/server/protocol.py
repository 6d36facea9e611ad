"""uvicorn's fastest HTTP protocol, taught to pass over an offer of HTTP/2."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class Protocol(HttpToolsProtocol):
    def data_received(self, data: bytes) -> None:
        # Java's HttpClient offers this upgrade by default, and httptools would then drop the request's body.
        if data.startswith((b"POST /", b"GET /", b"DELETE /")):
            data = data.replace(b"\r\nUpgrade: h2c\r\n", b"\r\n", 1)
        super().data_received(data)
