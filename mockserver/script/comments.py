"""Text in a script file that YAML would drop as a comment, such as the end of `Your order #123`."""

import re
from collections.abc import Iterator
from typing import Any

from mockserver.documents import Document, DocumentError
from mockserver.documents.differences import JsonPath, show

_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")  # as YAML counts lines
# People set a comment off with a space after the #, or with two before it. Text has neither.
_GLUED = re.compile(r"#(?!\s|TODO|FIXME|NOTE|XXX)")
_COMMENTED_OUT = re.compile(r"#+(- |[\w-]+:( |$))")
_QUOTES_OR_NULL = "Put the text in quotes, or write null before a comment."
# Below these keys the user chooses the names, so any value may be prose.
_FREE_FORM = {"arguments", "json", "output"}
_NOT_PROSE = re.compile(
    r"\$schema|api|api_key|code|dialect|error_as|finish_reason|host|id|last_role|line_ending|models?|name"
    r"|object|param|role|status|tools|type|\w+_after"
)


def reject_lost_text(document: Document) -> None:
    """Raises DocumentError. The document must be known to be a valid script."""
    if document.file and not document.file.lower().endswith(".json") and "#" in (document.text or ""):
        for path, line, message in _lost_text(document.text or ""):
            raise DocumentError(message, path, document.file, line)


def _lost_text(text: str) -> Iterator[tuple[JsonPath, int, str]]:
    from mockserver.documents.yaml_reader import YamlRules

    lines = [*_LINE_BREAK.split(text), ""]
    for path, scalar, indent in _bare_values(text):
        value, line = YamlRules().scalar(scalar), scalar.end_mark.line
        if not (scalar.value == "" or isinstance(value, str)) or not _may_be_prose(path):
            continue
        rest, below = lines[line][scalar.end_mark.column :], lines[line + 1]
        if value is None:
            comment = rest.strip()
            # An empty `content` is common beside tool calls, and so is a remark on it.
            remark = path[-1] == "content" and not _GLUED.match(comment)
            lost = comment.startswith("#") and not remark
            effect = "the value is null"
        else:
            wrapped = not rest.strip() and len(below) - len(below.lstrip()) > indent
            comment = below.strip() if wrapped else rest[1:].rstrip() if rest[:1] == " " else ""
            lost = bool(_GLUED.match(comment)) and not (wrapped and _COMMENTED_OUT.match(comment))
            effect = f"the text is only {show(value)}"
        if lost:
            advice = "Put the whole text in quotes, or a space after a comment's #."
            if value is None:
                advice = "Put the text in quotes." if "when" in path else _QUOTES_OR_NULL
            yield path, line + 1, f"YAML reads {show(comment)} as a comment, so {effect}. {advice}"


def _may_be_prose(path: JsonPath) -> bool:
    keys = [part for part in path if isinstance(part, str)]
    return bool(keys) and (not _FREE_FORM.isdisjoint(keys) or not _NOT_PROSE.fullmatch(keys[-1]))


def _bare_values(text: str) -> Iterator[tuple[JsonPath, Any, int]]:
    """Each scalar without quotes, with the column past which a line would continue it."""
    import yaml

    events = iter(yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))

    def children() -> Iterator[Any]:
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            yield event

    def walk(event: Any, path: JsonPath, indent: int) -> Iterator[tuple[JsonPath, Any, int]]:
        if isinstance(event, yaml.MappingStartEvent):
            for key in children():
                yield from walk(next(events), (*path, key.value), key.start_mark.column)
        elif isinstance(event, yaml.SequenceStartEvent):
            for index, item in enumerate(children()):
                yield from walk(item, (*path, index), item.start_mark.column - 1)
        elif isinstance(event, yaml.ScalarEvent) and not event.style:
            yield path, event, indent

    for event in events:
        yield from walk(event, (), 0)
