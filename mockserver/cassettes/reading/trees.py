"""YAML or JSON bytes to plain data.

YAML is built from the parser's events, so no tag can ever construct an object: a foreign tag is
dropped and its content kept. That also keeps dates as text and keys as strings, as JSON has them,
and lets depth and alias expansion be limited before they cost anything.
"""

import base64
import json
from dataclasses import dataclass, field
from typing import Any

import yaml

from mockserver.cassettes.interaction import Malformed

MAX_DEPTH = 200
MAX_ALIAS_GROWTH = 100

_Parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TYPED = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")}
_BINARY = {"tag:yaml.org,2002:binary", "!binary"}
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"


def parse_tree(data: bytes) -> Any:
    start = data.lstrip(_BEFORE_TEXT)[:1]
    if not start:
        raise Malformed("the file is empty")
    if data.startswith(b"version https://git-lfs"):
        raise Malformed("a Git LFS pointer, not the cassette itself; run `git lfs pull`")
    return _parse_json(data) if start in b"{[" else _parse_yaml(data)


def _parse_json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None
    except ValueError as error:
        raise Malformed(f"not valid JSON: {error}") from None


def _parse_yaml(data: bytes) -> Any:
    try:
        return _Builder(data).build()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        tabbed = b"".join(data.split(b"\n", line)[line - 1 : line]).lstrip(b" ").startswith(b"\t")
        cause = "a tab indents it; use spaces" if tabbed else error.problem
        raise Malformed(f"line {line}: not valid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        raise Malformed(f"byte {error.position}: not UTF-8 text: {error.reason}") from None


@dataclass(slots=True)
class _Open:
    """A collection whose end has not come yet."""

    start: Any
    size_before: int
    items: list[Any] = field(default_factory=list)


class _Builder:
    def __init__(self, data: bytes) -> None:
        self._parser: Any = _Parser(data)
        self._open = [_Open(None, 0)]
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0  # as if every alias were written out
        self._max_size = MAX_ALIAS_GROWTH * len(data)

    def build(self) -> Any:
        while (event := self._parser.get_event()) is not None:
            try:
                self._take(event)
            except (ValueError, LookupError, OverflowError) as error:
                raise Malformed(f"line {event.start_mark.line + 1}: {error}") from None
        documents = [document for document in self._open[0].items if document is not None]
        if len(documents) != 1:
            raise Malformed("holds several YAML documents" if documents else "the file is empty")
        return documents[0]

    def _take(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            size = len(event.value) + 1
            self._size += size
            self._add(self._scalar(event), event.anchor, size)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self._open) > MAX_DEPTH:
                raise ValueError(_TOO_DEEP)
            self._open.append(_Open(event, self._size))
            self._size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = self._open.pop()
            self._add(_collection(closed), closed.start.anchor, self._size - closed.size_before)
        elif isinstance(event, yaml.AliasEvent):
            self._alias(str(event.anchor))

    def _add(self, value: Any, anchor: str | None, size: int) -> None:
        self._open[-1].items.append(value)
        if anchor:
            self._anchors[anchor] = value, size

    def _alias(self, anchor: str) -> None:
        if anchor not in self._anchors:
            raise ValueError(f"the alias *{anchor} names nothing that ends before it")
        value, size = self._anchors[anchor]
        self._size += size
        if self._size > self._max_size:
            raise ValueError(
                f"aliases make the file over {MAX_ALIAS_GROWTH} times larger, which is the limit"
            )
        self._add(value, None, size)

    def _scalar(self, event: Any) -> Any:
        if event.tag in _BINARY:
            return base64.b64decode(event.value)
        parent = self._open[-1]
        if event.style or (isinstance(parent.start, yaml.MappingStartEvent) and len(parent.items) % 2 == 0):
            return event.value
        tag = event.tag or self._parser.resolve(yaml.ScalarNode, event.value, event.implicit)
        if tag in _TYPED:
            return self._parser.yaml_constructors[tag](self._parser, yaml.ScalarNode(tag, event.value))
        return event.value


def _collection(closed: _Open) -> Any:
    value = _mapping(closed.items) if isinstance(closed.start, yaml.MappingStartEvent) else closed.items
    if (closed.start.tag or "").endswith((".istr", ".BytesIO")):  # a header name or a body, pickled
        arguments = value if isinstance(value, list) else value.get("args") or value.get("state")
        if not (arguments and isinstance(arguments, list)):
            raise ValueError(f"{closed.start.tag} has no content")
        return arguments[0]
    return value


def _mapping(items: list[Any]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        name = key.decode("latin-1") if isinstance(key, bytes) else key
        if not isinstance(name, str):
            raise ValueError("a key in the mapping that ends here is not text")
        if name in mapping:  # two cassettes pasted together would lose the first
            raise ValueError(f"the mapping that ends here has the key {name!r} twice")
        mapping[name] = value
    return mapping
