"""What names and ids must be like. Where reports give two limits, the higher one is used."""

import re
from collections.abc import Iterator

from mockserver.apis.openai.refusals import bad_pattern, long_string
from mockserver.core.refusals import Refusal

LONGEST_CALL_ID = 64
_LONGEST_TOOL_NAME = 128
_NAME = re.compile(r"^[a-zA-Z0-9_-]+$")


def tool_name(name: str, param: str) -> Iterator[Refusal]:
    if not _NAME.fullmatch(name):
        yield bad_pattern("tool_name", param, _NAME.pattern)
    yield from long_string("tool_name_length", name, param, _LONGEST_TOOL_NAME)


def schema_name(name: str, param: str) -> Iterator[Refusal]:
    if not _NAME.fullmatch(name):
        yield bad_pattern("schema_name", param, _NAME.pattern)


def call_id(value: str, param: str) -> Iterator[Refusal]:
    return long_string("call_id_length", value, param, LONGEST_CALL_ID)
