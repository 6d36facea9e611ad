"""The formats of image that the vendors take."""

import base64
import re

_STARTS = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG",
    "image/gif": rb"GIF8",
    "image/webp": rb"(?s)RIFF....WEBP",
}
IMAGE_TYPES = tuple(_STARTS)


def image_type(data: str) -> str | None:
    """The media type that some base64 starts as, if it is one of those."""
    try:
        start = base64.b64decode(data[:16] + "==")
    except ValueError:
        return None
    return next((name for name, pattern in _STARTS.items() if re.match(pattern, start)), None)
