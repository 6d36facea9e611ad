"""YAML to JSON-shaped data, straight from the parser's events.

PyYAML's own constructor lets a repeated key win silently, reads `12:30` as 750 and `NO` as false, and
expands aliases without bound. Here only JSON's spellings are numbers, and keys are always text.
"""

import base64
import re
from collections.abc import Iterator
from typing import Any

import yaml

from mockserver import limits
from mockserver.documents.differences import JsonPath
from mockserver.documents.errors import TOO_DEEP, DocumentError

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_AMBIGUOUS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99}|(?=\.[0-9]))(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_TAG_PREFIX = "tag:yaml.org,2002:"


def parse_yaml(text: str) -> Any:
    try:
        return _Builder(yaml.parse(text, _Loader)).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise DocumentError(_syntax_message(error, text, line), line=line) from None
    except yaml.YAMLError as error:
        raise DocumentError(f"not valid YAML: {str(error).splitlines()[0]}") from None


def line_of(text: str, path: JsonPath) -> int | None:
    """The line of `path`, or of as much of it as the text holds."""
    try:
        node = yaml.compose(text, _Loader)
    except yaml.YAMLError:
        return None
    line = node.start_mark.line if node else 0
    for part in path:
        if isinstance(node, yaml.MappingNode):
            children = {key.value: (key, value) for key, value in node.value}
        else:
            items = node.value if isinstance(node, yaml.SequenceNode) else []
            children = {index: (item, item) for index, item in enumerate(items)}
        if part not in children:
            break
        start, node = children[part]
        line = start.start_mark.line
    return int(line) + 1


def _syntax_message(error: yaml.MarkedYAMLError, text: str, line: int | None) -> str:
    if "nesting depth" in str(error.problem):  # the parser's own limit, which lies past ours
        return TOO_DEEP
    source = "".join(text.split("\n")[line - 1 : line]) if line else ""
    if re.match(r"[ -]*\t", source):
        return "not valid YAML: a tab indents this line. Indent with spaces."
    if source.startswith("```"):
        return "not valid YAML: this line is a Markdown fence. Remove it."
    if pasted := re.search(r"(?m)(:|^[ -]*)\xa0", text):
        number = text.count("\n", 0, pasted.end()) + 1
        return f"not valid YAML: line {number} has a non-breaking space. Replace it with a plain one."
    return f"not valid YAML: {error.problem}. Check the indentation, and quote text that holds ': '."


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self._size = 0
        self._aliased_size = 0
        self._deepest = 0

    def document(self) -> Any:
        values: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), ())
                if value is not None and values:
                    raise _mistake(event, (), "a second YAML document starts here. Keep one to a file.")
                values += [] if value is None else [value]
        return values[0] if values else None

    def _value(self, event: Any, path: JsonPath) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, path)
        size_before, deepest_before, self._deepest = self._size, self._deepest, 0
        self._grow(event, limits.ALIAS_BYTES_PER_VALUE + len(getattr(event, "value", "")), len(path))
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event, path)
        elif event.tag not in (None, _TAG_PREFIX + "map", _TAG_PREFIX + "seq"):
            raise _mistake(event, path, f"the tag {event.tag} is not supported. Remove it.")
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*path, index)) for index, item in enumerate(self._children())]
        else:
            value = self._mapping(path)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size_before, self._deepest - len(path))
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, path: JsonPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise _mistake(key, path, "a key must be plain text. Put text with braces in quotes.")
            if key.value in own:
                raise _mistake(key, path, f"duplicate key '{key.value}'. Remove or rename one of them.")
            self._size += len(key.value)
            value = self._value(next(self._events), (*path, key.value))
            if key.value != "<<" or key.style:
                own[key.value] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise _mistake(key, path, "'<<' merges mappings only.")
                merged = {**source, **merged}
        return {**merged, **own} if merged else own

    def _alias(self, event: Any, path: JsonPath) -> Any:
        if event.anchor not in self._anchors:
            raise _mistake(event, path, f"no anchor &{event.anchor} ends above. Quote text that starts '*'.")
        value, size, height = self._anchors[event.anchor]
        self._aliased_size += size
        if self._aliased_size > limits.ALIAS_BYTES:
            limit = limits.ALIAS_BYTES // limits.MB
            raise _mistake(event, (), f"YAML aliases expand past the limit of {limit} MB.")
        self._grow(event, size, len(path) + height)
        return value

    def _grow(self, event: Any, size: int, depth: int) -> None:
        if depth > limits.DOCUMENT_NESTING:
            raise _mistake(event, (), TOO_DEEP)
        self._size += size
        self._deepest = max(self._deepest, depth)


def _scalar(event: Any, path: JsonPath) -> Any:
    text: str = event.value
    if event.tag == _TAG_PREFIX + "binary":
        try:
            return base64.b64decode(text)
        except ValueError:
            raise _mistake(event, path, "!!binary needs base64 text.") from None
    if event.tag not in (None, _TAG_PREFIX + "str"):
        raise _mistake(event, path, f"the tag {event.tag} is not supported. Quote text that starts '!'.")
    if event.style or event.tag:
        return text
    word = text.lower()
    if word in _AMBIGUOUS:
        advice = f'Put it in quotes ("{text}") for text, or write {_AMBIGUOUS[word]}.'
        raise _mistake(event, path, f"YAML can read a bare {text} as a boolean. {advice}")
    if word in _WORDS:
        return _WORDS[word]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number.lastindex else int(text)
    return text


def _mistake(event: Any, path: JsonPath, message: str) -> DocumentError:
    return DocumentError(message, path, line=event.start_mark.line + 1)
