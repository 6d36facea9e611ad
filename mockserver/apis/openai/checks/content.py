"""What a message's text, images and files must be like. Each API has its own words for a refusal."""

import base64
import re
from collections.abc import Iterable, Iterator
from typing import Any

from mockserver.core.refusals import Refusal

_IMAGE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP", re.DOTALL)
_SOUND_OR_VIDEO = re.compile(r"data:((?:audio|video)/[\w.+-]{1,100})")


def lacks_json_word(texts: Iterable[str]) -> bool:
    return not any("json" in text.lower() for text in texts)


def is_bad_image(url: Any) -> bool:
    """Only inline data is looked at: the mock never fetches a link."""
    if not isinstance(url, str) or not url.startswith("data:"):
        return False
    start = url.find(",") + 1
    try:
        return not _IMAGE_START.match(base64.b64decode(url[start : start + 16] + "=="))
    except ValueError:
        return True


def file_data(data: Any, param: str, expected: str, advice: str = "") -> Iterator[Refusal]:
    """The kinds of document that are taken keep growing, so only sound and video are refused."""
    if isinstance(data, str) and (found := _SOUND_OR_VIDEO.match(data)):
        message = (
            f"Invalid file data: '{param}'. Expected a base64-encoded data URL with {expected}, "
            f"but got unsupported MIME type '{found[1]}'.{advice}"
        )
        yield Refusal("file_part", message, param, "invalid_value")
