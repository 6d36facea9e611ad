"""uvicorn's fastest HTTP protocol, with two changes."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class Protocol(HttpToolsProtocol):
    def data_received(self, data: bytes) -> None:
        # Java's HttpClient offers this upgrade by default, and httptools would then drop the request's body.
        if data.startswith((b"POST /", b"GET /", b"DELETE /")):
            data = data.replace(b"\r\nUpgrade: h2c\r\n", b"\r\n", 1)
        super().data_received(data)

    def on_response_complete(self) -> None:
        # An idle connection stays open, which saves setting and cancelling a timer for every request.
        if self.pipeline or self.flow.read_paused:
            super().on_response_complete()
