"""The limits on what a client labels its request with: metadata, a cache key and a user's identifier."""

from collections.abc import Iterator
from typing import Protocol

from mockserver.apis.openai.refusals import long_string, wrong_type
from mockserver.core.draft import Json
from mockserver.core.refusals import Refusal
from mockserver.documents.validation import json_type

_MOST_KEYS = 16
_LONGEST_KEY = 64
_LONGEST_VALUE = 512


class Labelled(Protocol):
    metadata: Json | None
    prompt_cache_key: str | None
    safety_identifier: str | None


def labels(asked: Labelled) -> Iterator[Refusal]:
    yield from _metadata(asked.metadata or {})
    yield from long_string("key_length", asked.prompt_cache_key or "", "prompt_cache_key", _LONGEST_KEY)
    yield from long_string("key_length", asked.safety_identifier or "", "safety_identifier", _LONGEST_KEY)


def _metadata(metadata: Json) -> Iterator[Refusal]:
    if len(metadata) > _MOST_KEYS:
        message = (
            f"Invalid 'metadata': too many properties. Expected an object with at most {_MOST_KEYS} "
            f"properties, but got an object with {len(metadata)} properties instead."
        )
        yield Refusal("metadata", message, "metadata", "object_above_max_properties")
    for key, value in metadata.items():
        param = f"metadata.{key[:200]}"
        yield from long_string("metadata", key, param, _LONGEST_KEY)
        if isinstance(value, str):
            yield from long_string("metadata", value, param, _LONGEST_VALUE)
        elif value is not None:  # Reports of a null being refused are of other routes.
            yield wrong_type("metadata", param, "a string", json_type(value))
