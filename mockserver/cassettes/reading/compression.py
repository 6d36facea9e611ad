"""Decompression by what the bytes are: recorders often keep `content-encoding` on a decoded body."""

import zlib

from mockserver.cassettes.interaction import Malformed

MAX_BYTES = 512 * 1024 * 1024
TOO_LARGE = "larger than the limit of 512 MiB for one cassette, once decompressed"

_GZIP = b"\x1f\x8b"
_ZSTD = b"\x28\xb5\x2f\xfd"
_STEP = 1024 * 1024
_FIRST_ROOM = 64 * 1024
_NO_ROOM = "failed to write whole buffer"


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
            return self._cramjam(data, encoding) if encoding in ("br", "zstd") else self._zlib(data)
        except zlib.error as error:
            if not claimed or _is_text(data):
                return data
            raise Malformed(f"broken {encoding} data ({error})") from None

    def _cramjam(self, data: bytes, encoding: str) -> bytes:
        # HTTP clients start to ask for these encodings once brotli or zstandard is installed. None looks for
        # cramjam. It is imported here, since few cassettes need it.
        import cramjam

        codec = cramjam.brotli if encoding == "br" else cramjam.zstd
        room = _FIRST_ROOM
        while True:  # cramjam's only bound on its output is the size of the buffer that it is given
            buffer = bytearray(min(room, self._budget + 1))
            try:
                size = codec.decompress_into(data, buffer)
            except cramjam.DecompressionError as error:
                if str(error) != _NO_ROOM:
                    raise zlib.error(error) from None
            else:
                return self._spend(bytes(memoryview(buffer)[:size]))
            if len(buffer) > self._budget:
                raise Malformed(TOO_LARGE)
            room *= 8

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
