"""Other ways in which hosts put the same vectors."""

import struct
from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import msgspec

from mockserver.apis.reading import objects_in
from mockserver.core.change import Hosts, HttpReply, Variation
from mockserver.core.draft import Json
from mockserver.core.exchange import parse_body


def _edited(edit: Callable[[Json], bool], reply: HttpReply) -> HttpReply:
    """`edit` changes one entry of `data`, and says whether it did."""
    body = parse_body(reply.body)
    changed = [entry for entry in objects_in(body, "data") if edit(entry)]
    return replace(reply, body=msgspec.json.encode(body)) if changed else reply


def _numbers(entry: Json) -> bool:
    """They are exactly those that a client would have unpacked."""
    try:
        packed = b64decode(entry.get("embedding", ()))
        entry["embedding"] = struct.unpack(f"<{len(packed) // 4}f", packed)
    except (TypeError, ValueError, struct.error):
        return False
    return True


def _no_first_index(entry: Json) -> bool:
    return entry.get("index") == 0 and entry.pop("index") == 0


_ALL = (
    Variation(
        name="embedding-numbers",
        sent="Each vector is a list of numbers, though the request asks for `base64`.",
        hosts=Hosts("Reported from Mistral, and from Ollama and LM Studio.", ("mistral",)),
        fix="Ask for `float`, or decode a vector only if it is a string.",
        needs="a request for embeddings in `base64`, which is the SDKs' default",
        reframe=partial(_edited, _numbers),
    ),
    Variation(
        name="embedding-no-index",
        sent="The first vector has no `index`.",
        hosts=Hosts("Gemini's OpenAI-compatible endpoint, which leaves out a zero.", ("gemini",)),
        fix="Take a vector's position in `data` where it has no `index`.",
        needs="a request for embeddings",
        reframe=partial(_edited, _no_first_index),
    ),
)
VARIATIONS = {each.name: each for each in _ALL}
