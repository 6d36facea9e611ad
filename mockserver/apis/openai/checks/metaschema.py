"""Whether a value is a JSON Schema (draft 2020-12), in the words of the validator that OpenAI uses.

Only the common keywords are looked at. The `jsonschema` package knows them all, but is slow to import.
"""

from collections.abc import Iterator
from typing import Any

_TYPE_NAMES = ("object", "array", "string", "number", "integer", "boolean", "null")
_CLASSES = {"object": (dict,), "array": (list,), "string": (str,), "number": (int, float), "boolean": (bool,)}
_ONE_SCHEMA = ("items", "additionalProperties", "not", "propertyNames", "contains", "if", "then", "else")
_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_LISTED_SCHEMAS = ("anyOf", "oneOf", "allOf", "prefixItems")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_KINDS = {
    **dict.fromkeys(_NAMED_SCHEMAS, "object"),
    **dict.fromkeys((*_LISTED_SCHEMAS, "required", "enum"), "array"),
    **dict.fromkeys(("title", "description", "format", "pattern", "$ref"), "string"),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"), "number"),
}


def violations(schema: Any) -> Iterator[str]:
    if not isinstance(schema, dict):
        if not isinstance(schema, bool):
            yield _not_of_type(schema, "object", "boolean")
        return
    for keyword, value in schema.items():
        if keyword in _KINDS and type(value) not in _CLASSES[_KINDS[keyword]]:
            yield _not_of_type(value, _KINDS[keyword])
        elif keyword == "type":
            names = value if isinstance(value, list) and value else [value]
            if not all(name in _TYPE_NAMES for name in names):
                yield f"{_shown(value)} is not valid under any of the given schemas."
        elif keyword == "required":
            yield from _required(value)
        elif keyword in _COUNTS and (type(value) not in _CLASSES["number"] or value % 1):
            yield _not_of_type(value, "integer")
        elif keyword in _ONE_SCHEMA:
            yield from violations(value)
        elif keyword in _NAMED_SCHEMAS or keyword in _LISTED_SCHEMAS:
            for child in value.values() if isinstance(value, dict) else value:
                yield from violations(child)


def _required(keys: list[Any]) -> Iterator[str]:
    if others := [key for key in keys if not isinstance(key, str)]:
        yield _not_of_type(others[0], "string")
    elif len(set(keys)) < len(keys):
        yield f"{_shown(keys)} has non-unique elements."


def _not_of_type(value: Any, *kinds: str) -> str:
    return f"{_shown(value)} is not of type {', '.join(map(repr, kinds))}."


def _shown(value: Any) -> str:
    return repr(value)[:500]
