"""One interaction as an item of a VCR.py cassette."""

import http.client
import json
import re
from collections.abc import Iterator
from typing import Any

from mockserver.cassettes.interaction import EXTENSION_KEY, FORMAT_VERSION, Headers, Interaction
from mockserver.cassettes.reading.compression import looks_compressed
from mockserver.cassettes.yaml_text import readable, to_yaml

_BODY_INDENT = 6
_MAX_INDENT = 40
# In JSON text: an escape, a quotation mark, a bracket or comma with any space after it, or a line break.
_MARK = re.compile(r'\\.|"|[{\[,] ?|[}\]]|\n')
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|^ ")


def interaction_text(interaction: Interaction, request_headers: Headers = ()) -> bytes:
    request = {"method": interaction.method, "uri": interaction.url, "headers": _grouped(request_headers)}
    body = readable(interaction.request_body)
    if body and isinstance(body, str):
        asked = f"{to_yaml([{'request': request}])}    body: {_in_lines(body)}\n"
    else:
        asked = to_yaml([{"request": {**request, "body": body}}])
    response = {
        "status": {"code": interaction.status, "message": http.client.responses.get(interaction.status, "")},
        "headers": _grouped(interaction.headers),
        "body": {"string": readable(interaction.body)},
        EXTENSION_KEY: _extension(interaction),
    }
    return f"{asked} {to_yaml([{'response': response}]).removeprefix('-')}".encode()


def _extension(interaction: Interaction) -> dict[str, Any]:
    optional = {
        "test": interaction.test,
        "asked_at": interaction.asked_at,
        "severed": interaction.severed,
        "verbatim": looks_compressed(interaction.body) or looks_compressed(interaction.request_body),
    }
    return {
        "version": FORMAT_VERSION,
        **{name: value for name, value in optional.items() if value},
        "arrivals_ms": tuple(round(seconds * 1000) for seconds in interaction.arrivals),
    }


def _grouped(headers: Headers) -> dict[str, tuple[str, ...]]:
    return {name: tuple(value for other, value in headers if other == name) for name, _ in headers}


def _in_lines(body: str) -> str:
    """A quoted YAML string whose lines end in a backslash, which joins them again with nothing between.

    No other style can show a prompt line by line and still give VCR.py the very bytes that were sent.
    """
    lines = [
        " " * min(_BODY_INDENT + 2 * depth, _MAX_INDENT)
        + _UNPRINTABLE.sub(
            lambda found: f"\\u{ord(found[0]):04x}", json.dumps(line, ensure_ascii=False)[1:-1]
        )
        for depth, line in _lines(body)
    ]
    return '"' + "\\\n".join(lines).lstrip(" ") + '"'


def _lines(body: str) -> Iterator[tuple[int, str]]:
    """Cut before each member, and after each line of a text. With each line, how deep it starts."""
    start = depth = line_depth = 0
    quoted = False
    for found in _MARK.finditer(body):
        mark, end = found[0], found.end()
        cut = mark in ("\\n", "\n")
        if mark == '"':
            quoted = not quoted
        elif not quoted and mark[0] in "{[,]}":
            depth = max(0, depth + (mark[0] in "{[") - (mark[0] in "]}"))
            cut = mark[0] in "[," and body[end : end + 1] in ('"', "{")
        if cut and end < len(body):
            yield line_depth, body[start:end]
            start, line_depth = end, depth + quoted
    yield line_depth, body[start:]
