"""What a JSON Schema must be like when it is marked `strict`."""

from collections.abc import Iterator
from typing import Any

_OPEN = "'additionalProperties' is required to be supplied and to be false."
_OPTIONAL = "'required' is required to be supplied and to be an array including every key in properties."


def strict_problem(schema: Any) -> str | None:
    """The API's sentence about the first fault, if there is one."""
    for context, node in _objects(schema or {"type": "object"}, ()):  # a missing schema counts as open
        if node.get("additionalProperties") is not False:
            return f"In context={context}, {_OPEN}"
        required, properties = node.get("required"), node.get("properties")
        listed = {key for key in required if isinstance(key, str)} if isinstance(required, list) else set()
        for key in properties if isinstance(properties, dict) else ():
            if key not in listed:
                return f"In context={context}, {_OPTIONAL} Missing '{key}'."
    return None


def _objects(node: Any, context: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    if not isinstance(node, dict):
        return
    kind = node.get("type")
    if kind == "object" or (isinstance(kind, list) and "object" in kind):
        yield context, node
    yield from _objects(node.get("items"), (*context, "items"))
    for keyword in ("properties", "$defs", "definitions", "anyOf"):
        children = node.get(keyword)
        if isinstance(children, dict | list):
            for key, child in children.items() if isinstance(children, dict) else enumerate(children):
                yield from _objects(child, (*context, keyword, str(key)))
