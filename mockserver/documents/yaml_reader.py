"""YAML to JSON-shaped data, straight from the parser's events.

PyYAML's own constructor lets a repeated key win silently, reads `12:30` as 750 and `NO` as false, and
expands aliases without bound. Here `12:30` is text, `<<` merges, and keys are always text.
"""

import base64
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import yaml

from mockserver import limits
from mockserver.documents.differences import JsonPath
from mockserver.documents.errors import TOO_DEEP, DocumentError

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_AMBIGUOUS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99}|(?=\.[0-9]))(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
TAG_PREFIX = "tag:yaml.org,2002:"
NOT_A_KEY = "a key must be plain text. Put text with braces in quotes."


class YamlRules:
    """What scalars and tags mean in a file that a person wrote: only JSON's spellings are numbers."""

    max_depth = limits.DOCUMENT_NESTING
    max_aliased_size = limits.ALIAS_BYTES

    def scalar(self, event: Any) -> Any:
        """Raises ValueError, as the other methods do, for the builder to give it a place."""
        text: str = event.value
        if event.tag == TAG_PREFIX + "binary":
            return binary(text)
        if event.tag not in (None, TAG_PREFIX + "str"):
            raise ValueError(f"the tag {event.tag} is not supported. Quote text that starts '!'.")
        if event.style or event.tag:
            return text
        word = text.lower()
        if word in _AMBIGUOUS:
            advice = f'Put it in quotes ("{text}") for text, or write {_AMBIGUOUS[word]}.'
            raise ValueError(f"YAML can read a bare {text} as a boolean. {advice}")
        if word in _WORDS:
            return _WORDS[word]
        if number := _NUMBER.fullmatch(text):
            return float(text) if number.lastindex else int(text)
        return text

    def tagged(self, tag: str, content: Any) -> Any:
        """A list or mapping that carries a tag."""
        if tag not in (TAG_PREFIX + "map", TAG_PREFIX + "seq"):
            raise ValueError(f"the tag {tag} is not supported. Remove it.")
        return content

    def several(self, documents: list[Any]) -> Any:
        """The value of a file with more than one document, or None if that is a mistake."""
        return None

    def key(self, event: Any, build: Callable[[], Any]) -> str:
        """`build` gives the key's value, for rules that take more than scalars."""
        if not isinstance(event, yaml.ScalarEvent):
            raise ValueError(NOT_A_KEY)
        return str(event.value)


def binary(text: str) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError:
        raise ValueError("!!binary needs base64 text.") from None


def parse_yaml(text: str, rules: YamlRules | None = None) -> Any:
    try:
        return _Builder(yaml.parse(text, _Loader), rules or YamlRules()).document()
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
    def __init__(self, events: Iterator[Any], rules: YamlRules) -> None:
        self._rules = rules
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self._size = 0
        self._aliased_size = 0
        self._deepest = 0

    def document(self) -> Any:
        starts, values = [], []
        for event in self._events:
            if (
                isinstance(event, yaml.DocumentStartEvent)
                and (value := self._value(next(self._events), ())) is not None
            ):
                starts.append(event)
                values.append(value)
        if len(values) <= 1:
            return values[0] if values else None
        if (joined := self._rules.several(values)) is None:
            raise _mistake(starts[1], (), "a second YAML document starts here. Keep one to a file.")
        return joined

    def _value(self, event: Any, path: JsonPath) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, path)
        size_before, deepest_before, self._deepest = self._size, self._deepest, 0
        self._grow(event, limits.ALIAS_BYTES_PER_VALUE + len(getattr(event, "value", "")), len(path))
        if isinstance(event, yaml.ScalarEvent):
            value = _placed(event, path, self._rules.scalar, event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*path, index)) for index, item in enumerate(self._children())]
        else:
            value = self._mapping(path)
        if event.tag and not isinstance(event, yaml.ScalarEvent):
            value = _placed(event, path, self._rules.tagged, event.tag, value)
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
            name = _placed(key, path, self._rules.key, key, partial(self._value, key, path))
            if name in own:
                raise _mistake(key, path, f"duplicate key '{name}'. Remove or rename one of them.")
            self._size += len(name)
            value = self._value(next(self._events), (*path, name))
            if name != "<<" or getattr(key, "style", True):
                own[name] = value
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
        if self._aliased_size > self._rules.max_aliased_size:
            limit = self._rules.max_aliased_size // limits.MB
            raise _mistake(event, (), f"YAML aliases expand past the limit of {limit} MB.")
        self._grow(event, size, len(path) + height)
        return value

    def _grow(self, event: Any, size: int, depth: int) -> None:
        if depth > self._rules.max_depth:
            raise _mistake(event, (), f"nested past the limit of {self._rules.max_depth} levels.")
        self._size += size
        self._deepest = max(self._deepest, depth)


def _placed(event: Any, path: JsonPath, read: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return read(*arguments)
    except DocumentError:
        raise
    except ValueError as error:
        raise _mistake(event, path, str(error)) from None


def _mistake(event: Any, path: JsonPath, message: str) -> DocumentError:
    return DocumentError(message, path, line=event.start_mark.line + 1)
