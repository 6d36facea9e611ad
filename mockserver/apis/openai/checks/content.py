"""What a message's text, images and files must be like. Each API has its own words for a refusal."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from mockserver.apis.images import image_type
from mockserver.core.refusals import Refusal

_SOUND_OR_VIDEO = re.compile(r"data:((?:audio|video)/[\w.+-]{1,100})")


def lacks_json_word(texts: Iterable[str]) -> bool:
    return not any("json" in text.lower() for text in texts)


def is_bad_image(url: Any) -> bool:
    """Only inline data is looked at: the mock never fetches a link."""
    if not isinstance(url, str) or not url.startswith("data:"):
        return False
    start = url.find(",") + 1
    return image_type(url[start : start + 16]) is None


def file_data(data: Any, param: str, expected: str, advice: str = "") -> Iterator[Refusal]:
    """The kinds of document that are taken keep growing, so only sound and video are refused."""
    if isinstance(data, str) and (found := _SOUND_OR_VIDEO.match(data)):
        message = (
            f"Invalid file data: '{param}'. Expected a base64-encoded data URL with {expected}, "
            f"but got unsupported MIME type '{found[1]}'.{advice}"
        )
        yield Refusal("file_part", message, param, "invalid_value")
