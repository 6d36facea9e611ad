"""What the schema of a tool or an output must be like. Each distinct schema is checked once."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from mockserver import limits
from mockserver.apis.openai.checks.metaschema import violations
from mockserver.apis.openai.refusals import CheckName
from mockserver.apis.reading import field_of
from mockserver.core.cache import SizedCache
from mockserver.core.draft import Json
from mockserver.core.refusals import Refusal

_OPEN = "'additionalProperties' is required to be supplied and to be false."
_OPTIONAL = "'required' is required to be supplied and to be an array including every key in properties."
_NOT_AT_ROOT = ("oneOf", "anyOf", "allOf", "enum", "const", "not")
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_NOT_PERMITTED = (
    *("oneOf", "allOf", "not", "if", "dependentRequired", "dependentSchemas"),
    *("propertyNames", "uniqueItems"),
)
_INNER_REFERENCE = re.compile(r"#/(properties|(\$defs|definitions)/[^/]+/properties)/")
_LOOKAROUND = re.compile(r"\\.|\[(?:\\.|[^\]\\\[])*\]|(\(\?<?[=!])")  # It skips escapes and sets.
_DEEPEST = 10
_MOST_ENUM_VALUES = 1000

_known: SizedCache[tuple[bytes, bool, bool], dict[CheckName, str]] = SizedCache(limits.PARAMETER_CACHE_BYTES)


class _Node(NamedTuple):
    context: tuple[str, ...]
    schema: Json
    depth: int  # the objects around it


def tool_schema(name: str, schema: Json | None, strict: bool | None, param: str) -> Iterator[Refusal]:
    for check, problem in _problems(schema, bool(strict), tool=True).items():
        message = f"Invalid schema for function '{name}': {problem}"
        yield Refusal(check, message, param, "invalid_function_parameters")


def output_schema(
    name: str, schema: Json | None, strict: bool | None, param: str, code: str | None = None
) -> Iterator[Refusal]:
    for check, problem in _problems(schema, bool(strict), tool=False).items():
        yield Refusal(check, f"Invalid schema for response_format '{name}': {problem}", param, code)


def _problems(schema: Json | None, strict: bool, tool: bool) -> dict[CheckName, str]:
    """The API's sentence about the first fault, for each check that finds one."""
    if not schema:  # a missing schema counts as open
        return {"strict_schema": f"In context=(), {_OPEN}"} if strict else {}
    key = (msgspec.json.encode(schema), strict, tool)
    if (known := _known.get(key)) is not None:
        return known
    nodes = list(_nodes(schema, (), 0))
    faults: dict[CheckName, Iterator[str]] = {"schema": _faults(nodes, strict, tool)}
    if strict:
        faults |= {"strict_keyword": _keyword_faults(nodes), "strict_schema": _object_faults(nodes)}
    found = {check: first for check, sentences in faults.items() if (first := next(sentences, None))}
    return _known.put(key, found, len(key[0]))


def _faults(nodes: list[_Node], strict: bool, tool: bool) -> Iterator[str]:
    root = nodes[0].schema
    yield from violations(root)
    if not _has_type(root, "object"):
        yield f"""schema must be a JSON Schema of 'type: "object"', got 'type: "{root.get("type")}"'."""
    if (tool or strict) and not root.keys().isdisjoint(_NOT_AT_ROOT):
        keywords = "/".join(map(repr, _NOT_AT_ROOT))
        yield f"schema must have type 'object' and not have {keywords} at the top level."
    for context, node, _ in nodes:
        # Reports conflict on a tuple that is not strict.
        if _has_type(node, "array") and "items" not in node and (strict or "prefixItems" not in node):
            yield f"In context={context}, array schema missing items."


def _keyword_faults(nodes: list[_Node]) -> Iterator[str]:
    for context, node, _ in nodes:
        for keyword in _NOT_PERMITTED:
            if node.get(keyword, False) is not False:
                yield f"In context={context}, '{keyword}' is not permitted."
        if context and "$ref" in node and len(node) > 1:
            siblings = ", ".join(repr(key) for key in node if key != "$ref")
            yield f"context={context}, $ref cannot have keywords {{{siblings}}}."
        if isinstance(target := node.get("$ref"), str) and _INNER_REFERENCE.match(target):
            yield (
                f"In context={context}, reference can only point to definitions defined at the top level "
                "of the schema."
            )
        if isinstance(pattern := node.get("pattern"), str) and any(_LOOKAROUND.findall(pattern)):
            yield f"In context={context}, regex lookaround is not supported."
        if node.keys().isdisjoint(("type", "anyOf", "$ref")):
            yield f"In context={context}, schema must have a 'type' key."
        if _has_type(node, "string") and node.get("format") and node["format"] not in _FORMATS:
            yield f"In context={context}, '{node['format']}' is not a valid format."
    # Reports differ on what makes a level. This is the lowest count: the objects below the root.
    depth = max((depth for _, node, depth in nodes if _has_type(node, "object")), default=0)
    if depth > _DEEPEST:
        yield f"{depth} levels of nesting exceeds limit of {_DEEPEST}."
    values = sum(len(node["enum"]) for _, node, _ in nodes if isinstance(node.get("enum"), list))
    if values > _MOST_ENUM_VALUES:
        yield (
            f"Expected at most {_MOST_ENUM_VALUES} enum values in total within a single schema when using "
            f"structured outputs, but received {values}. Consider reducing the number of enums, or use "
            "'strict: false' to opt out of structured outputs."
        )


def _object_faults(nodes: list[_Node]) -> Iterator[str]:
    for context, node, _ in nodes:
        if not _has_type(node, "object") or (context and _is_map(node)):
            continue
        if node.get("additionalProperties") is not False:
            yield f"In context={context}, {_OPEN}"
        required = [key for key in field_of(node, "required", list) or () if isinstance(key, str)]
        properties = field_of(node, "properties", dict) or {}
        # OpenAI does not count a property that is a plain map, so it refuses one only if it is required.
        counted = [
            key for key, child in properties.items() if not _is_map(child) or child["type"] != "object"
        ]
        for problem, keys, among in (
            ("Missing '{}'.", counted, set(required)),
            ("Extra required key '{}' supplied.", required, set(counted)),
        ):
            for key in keys:
                if key not in among:
                    yield f"In context={context}, {_OPTIONAL} {problem.format(key)}"


def _is_map(node: Any) -> bool:
    """A map is an object that gives a schema for its values, and names no key."""
    values = field_of(node, "additionalProperties", dict)
    return bool(values) and _has_type(node, "object") and not node.get("properties")


def _has_type(node: Json, name: str) -> bool:
    kind = node.get("type")
    return kind == name or (isinstance(kind, list) and name in kind)


def _nodes(node: Any, context: tuple[str, ...], depth: int) -> Iterator[_Node]:
    if not isinstance(node, dict):
        return
    yield _Node(context, node, depth)
    yield from _nodes(node.get("items"), (*context, "items"), depth)
    for keyword in ("properties", "$defs", "definitions", "anyOf"):
        children = node.get(keyword)
        if isinstance(children, dict | list):
            for key, child in children.items() if isinstance(children, dict) else enumerate(children):
                yield from _nodes(child, (*context, keyword, str(key)), depth + (keyword == "properties"))
