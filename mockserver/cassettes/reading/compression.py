"""Decompression by what the bytes are: recorders often keep `content-encoding` on a decoded body."""

import io
import sys
import zlib

import brotli  # type: ignore[import-untyped]

from mockserver.cassettes.interaction import Malformed

MAX_BYTES = 512 * 1024 * 1024
TOO_LARGE = "larger than the limit of 512 MiB for one cassette, once decompressed"

_GZIP = b"\x1f\x8b"
_ZSTD = b"\x28\xb5\x2f\xfd"
_STEP = 1024 * 1024


def looks_compressed(data: bytes) -> bool:
    return data.startswith((_GZIP, _ZSTD))


class Inflater:
    """Decompresses the parts of one file, within one budget for them all."""

    def __init__(self, budget: int = MAX_BYTES) -> None:
        self._budget = budget

    def inflate(self, data: bytes, claimed: str = "") -> bytes:
        """`claimed` is the content-encoding. Without one, bytes that only start like an archive are kept."""
        encoding = "gzip" if data.startswith(_GZIP) else "zstd" if data.startswith(_ZSTD) else claimed
        if not (looks_compressed(data) or encoding in ("br", "deflate")):
            return data
        try:
            return {"br": self._brotli, "zstd": self._zstd}.get(encoding, self._zlib)(data)
        except (zlib.error, brotli.error) as error:
            if not claimed or _is_text(data):
                return data
            raise Malformed(f"broken {encoding} data ({error})") from None

    def _zstd(self, data: bytes) -> bytes:
        if sys.version_info >= (3, 14):  # imported here, since few cassettes need it
            from compression import zstd
        else:
            from backports import zstd

        parts = []
        try:
            with zstd.open(io.BytesIO(data)) as stream:
                while part := stream.read(_STEP):
                    parts.append(self._spend(part))
        except (zstd.ZstdError, EOFError) as error:
            raise zlib.error(error) from None
        return b"".join(parts)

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
