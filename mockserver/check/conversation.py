"""Checks on the messages. The API writes `messages.[N]` for some and `messages[N]` for others."""

import base64
import re
from collections.abc import Iterator

from mockserver.check.refusal import Refusal, bad_pattern, bad_value, empty_array, missing
from mockserver.check.request import Message, Part

_NAME = re.compile(r"^[^\s<|\\/>]+$")
_PART_TYPES = ("text", "image_url", "input_audio", "refusal", "audio", "file")
_IMAGE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP", re.DOTALL)
_UNKNOWN_CALL = "not found in 'tool_calls' of previous message."
# The slips in the wording of these two are the API's own.
_ORPHAN = (
    "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with "
    "'tool_calls'."
)
_BAD_IMAGE = (
    "You uploaded an unsupported image. Please make sure your image has of one the following formats: "
    "['png', 'jpeg', 'gif', 'webp']."
)


def message_fields(messages: list[Message]) -> Iterator[Refusal]:
    if not messages:
        yield empty_array("messages")
    for index, message in enumerate(messages):
        if message.name is not None and message.role != "tool" and not _NAME.fullmatch(message.name):
            yield bad_pattern("message_name", f"messages[{index}].name", _NAME.pattern)
        if (calls := message.tool_calls) is not None:
            if not calls:
                yield empty_array(f"messages[{index}].tool_calls")
            for position, call in enumerate(calls):
                if call.function is None and call.type == "function":
                    yield missing(f"messages[{index}].tool_calls[{position}].function")
        content = message.content
        if type(content) is str:
            continue
        if type(content) is list:
            yield from _parts(content, f"messages[{index}].content")
        elif not _may_lack_content(message):
            text = "Invalid value for 'content': expected a string, got null."
            yield Refusal("null_content", text, f"messages.[{index}].content")


def tool_pairing(messages: list[Message]) -> Iterator[Refusal]:
    """Each call needs a tool message straight after it, and each tool message needs its call."""
    called: dict[str, bool] = {}  # the open calls, and whether each has its answer
    for index, message in enumerate(messages):
        if message.role == "tool":
            if message.tool_call_id is None:
                yield missing(f"messages[{index}].tool_call_id")
            elif message.tool_call_id in called:
                called[message.tool_call_id] = True
            elif called:
                text = f"Invalid parameter: 'tool_call_id' of '{message.tool_call_id}' {_UNKNOWN_CALL}"
                yield Refusal("orphan_tool_message", text, f"messages.[{index}].tool_call_id")
            else:
                yield Refusal("orphan_tool_message", _ORPHAN, f"messages.[{index}].role")
            continue
        if called:
            if False in called.values():
                yield _unanswered(called, index)
            called.clear()
        if message.tool_calls and message.role == "assistant":
            for call in message.tool_calls:
                called[call.id] = False
    if False in called.values():
        yield _unanswered(called, len(messages) - 1)


def _unanswered(called: dict[str, bool], index: int) -> Refusal:
    ids = ", ".join(call_id for call_id, answered in called.items() if not answered)
    message = (
        "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
        f"'tool_call_id'. The following tool_call_ids did not have response messages: {ids}"
    )
    return Refusal("unanswered_tool_call", message, f"messages.[{index}].role")


def _may_lack_content(message: Message) -> bool:
    if message.role == "assistant":
        return bool(message.tool_calls or message.function_call or message.audio or message.refusal)
    return message.role == "function"


def _parts(parts: list[Part], param: str) -> Iterator[Refusal]:
    for index, part in enumerate(parts):
        if part.type not in _PART_TYPES:
            yield bad_value("content_part", f"{param}[{index}].type", part.type, _PART_TYPES)
        elif part.type in ("text", "image_url") and getattr(part, part.type) is None:
            yield missing(f"{param}[{index}].{part.type}")
        elif part.type == "image_url" and _holds_bad_image(part):
            yield Refusal("image_format", _BAD_IMAGE, code="invalid_image_format")


def _holds_bad_image(part: Part) -> bool:
    """Only inline data is looked at: the mock never fetches a link."""
    url = part.image_url.get("url") if isinstance(part.image_url, dict) else part.image_url
    if not isinstance(url, str) or not url.startswith("data:"):
        return False
    start = url.find(",") + 1
    try:
        return not _IMAGE_START.match(base64.b64decode(url[start : start + 16] + "=="))
    except ValueError:
        return True
