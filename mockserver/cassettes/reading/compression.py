"""Decompression by what the bytes are: recorders often keep `content-encoding` on a decoded body."""

import zlib

import brotli  # type: ignore[import-untyped]

from mockserver.cassettes.interaction import Malformed

MAX_BYTES = 512 * 1024 * 1024
TOO_LARGE = "larger than the limit of 512 MiB for one cassette, once decompressed"

_GZIP = b"\x1f\x8b"
_ZSTD = b"\x28\xb5\x2f\xfd"
_STEP = 1024 * 1024


class Inflater:
    """Decompresses the parts of one file, within one budget for them all."""

    def __init__(self, budget: int = MAX_BYTES) -> None:
        self._budget = budget

    def inflate(self, data: bytes, encoding: str = "") -> bytes:
        if data.startswith(_ZSTD):
            raise Malformed("compressed with zstd, which is not supported; record without it")
        if data.startswith(_GZIP):
            encoding = "gzip"
        elif encoding not in ("br", "deflate"):
            return data
        try:
            return self._brotli(data) if encoding == "br" else self._zlib(data)
        except (zlib.error, brotli.error) as error:
            if _is_text(data):
                return data
            raise Malformed(f"broken {encoding} data ({error})") from None

    def _zlib(self, data: bytes) -> bytes:
        parts = []
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
        while not stream.eof:
            parts.append(self._spend(stream.decompress(data, _STEP)))
            data = stream.unconsumed_tail
            if stream.eof and stream.unused_data.startswith(_GZIP):  # gzip members may follow one another
                data, stream = stream.unused_data, zlib.decompressobj(zlib.MAX_WBITS | 32)
            elif not (parts[-1] or stream.eof):
                raise zlib.error("it ends early")
        return b"".join(parts)

    def _brotli(self, data: bytes) -> bytes:
        parts = []
        stream = brotli.Decompressor()
        while not stream.is_finished():
            parts.append(self._spend(stream.process(data, output_buffer_limit=_STEP)))
            data = b""
            if not (parts[-1] or stream.is_finished()):
                raise brotli.error("it ends early")
        return b"".join(parts)

    def _spend(self, part: bytes) -> bytes:
        self._budget -= len(part)
        if self._budget < 0:
            raise Malformed(TOO_LARGE)
        return part


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
