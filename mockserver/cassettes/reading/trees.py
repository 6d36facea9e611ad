"""A cassette's bytes to plain data, from YAML or JSON."""

import json
from collections.abc import Callable
from typing import Any

import yaml

from mockserver import limits
from mockserver.cassettes.interaction import Malformed
from mockserver.documents import DocumentError
from mockserver.documents.text import decode_text
from mockserver.documents.yaml_reader import NOT_A_KEY, TAG_PREFIX, YamlRules, binary, parse_yaml

MAX_DEPTH = 200
MAX_ALIAS_GROWTH = 100

_TYPED = {TAG_PREFIX + name for name in ("null", "bool", "int", "float")}
_BINARY = {TAG_PREFIX + "binary", "!binary"}


class _Dumped(YamlRules):
    """YAML that a recorder wrote. Its library quoted text by YAML 1.1, so a bare `1e3` is text.

    No tag can construct an object: a foreign one is dropped, and its content kept.
    """

    max_depth = MAX_DEPTH

    def __init__(self, size: int) -> None:
        self.max_aliased_size = max(limits.ALIAS_BYTES, MAX_ALIAS_GROWTH * size)
        self._yaml: Any = yaml.SafeLoader("")

    def scalar(self, event: Any) -> Any:
        if event.tag in _BINARY:
            return binary(event.value)
        if event.style or ":" in event.value:  # no library writes the number 750 as 12:30
            return event.value
        tag = event.tag or self._yaml.resolve(yaml.ScalarNode, event.value, event.implicit)
        if tag not in _TYPED:
            return event.value
        try:
            return self._yaml.yaml_constructors[tag](self._yaml, yaml.ScalarNode(tag, event.value))
        except (LookupError, OverflowError):
            raise ValueError(f"{event.value[:20]!r} is not a {tag}") from None

    def tagged(self, tag: str, content: Any) -> Any:
        if not tag.endswith((".istr", ".BytesIO")):  # a header name or a body, pickled
            return content
        arguments = content if isinstance(content, list) else content.get("args") or content.get("state")
        if not (arguments and isinstance(arguments, list)):
            raise ValueError(f"{tag} has no content")
        return arguments[0]

    def several(self, documents: list[Any]) -> Any:
        """httpmock writes a document for each exchange."""
        return documents if isinstance(documents[0], dict) and "when" in documents[0] else None

    def key(self, event: Any, build: Callable[[], Any]) -> str:
        key = build()
        if isinstance(key, bytes):
            return key.decode("latin-1")
        if isinstance(event, yaml.ScalarEvent):
            return str(event.value)
        if not isinstance(key, str):
            raise ValueError(NOT_A_KEY)
        return key


def parse_tree(data: bytes) -> Any:
    try:
        text = decode_text(data)
        if text.startswith("version https://git-lfs"):
            raise Malformed("a Git LFS pointer, not the cassette itself; run `git lfs pull`")
        if text.lstrip().startswith(("{", "[")):
            return _parse_json(text)
        tree = parse_yaml(text, _Dumped(len(text))) if text.strip() else None
    except DocumentError as error:
        raise Malformed(f"line {error.line}: {error.message}" if error.line else error.message) from None
    if tree is None:
        raise Malformed("the file is empty")
    return tree


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise Malformed(f"nested past the limit of {MAX_DEPTH} levels.") from None
    except ValueError as error:
        raise Malformed(f"not valid JSON: {error}") from None
