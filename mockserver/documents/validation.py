"""Find where a value does not fit a msgspec type.

msgspec says quickly whether a value fits, but only in a sentence. This slower walk runs after a failure,
and gives the exact path and the alternatives, from which scripts and requests word their own messages.
"""

import types
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from mockserver.documents.differences import JsonPath

_JSON_NAMES: dict[Any, str] = {
    str: "a string",
    bool: "a boolean",
    int: "an integer",
    float: "a decimal",
    list: "an array",
    tuple: "an array",
    set: "an array",
    frozenset: "an array",
    dict: "an object",
    type(None): "null",
}


@dataclass(frozen=True)
class Violation:
    kind: Literal["unknown", "missing", "type", "choice", "constraint"]
    path: JsonPath
    value: Any = None
    options: tuple[Any, ...] = ()  # the known keys, the allowed values, or the names of the allowed types
    bounds: msgspec.Meta | None = None
    reason: str = ""


def json_type(value: Any) -> str:
    return _JSON_NAMES.get(type(value), f"a {type(value).__name__}")


def violations(value: Any, annotation: Any, path: JsonPath = ()) -> Iterator[Violation]:
    try:
        msgspec.convert(value, annotation)
    except msgspec.ValidationError as error:
        members = _members(annotation)
        found = False
        for violation in _inside(value, [member for member, _ in members], path):
            found = True
            yield violation
        if not found:
            yield _own_violation(value, members, path, str(error))


@cache
def fields_of(struct: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(struct)}


def _members(annotation: Any, bounds: msgspec.Meta | None = None) -> list[tuple[Any, msgspec.Meta | None]]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _members(arguments[0], arguments[1])
    if origin in (Union, types.UnionType):
        return [member for argument in arguments for member in _members(argument, bounds)]
    return [] if annotation is msgspec.UnsetType else [(annotation, bounds)]


def is_struct(member: Any) -> bool:
    return get_origin(member) is None and isinstance(member, type) and issubclass(member, msgspec.Struct)


def _inside(value: Any, members: list[Any], path: JsonPath) -> Iterator[Violation]:
    structs = [member for member in members if is_struct(member)]
    if isinstance(value, dict) and structs:
        yield from _inside_struct(value, structs, path)
    for member in members:
        origin, arguments = get_origin(member), get_args(member)
        if isinstance(value, dict) and origin is dict:
            for key, item in value.items():
                yield from violations(key, arguments[0], (*path, key))
                yield from violations(item, arguments[1], (*path, key))
        elif isinstance(value, list) and (origin in (list, set, frozenset) or ... in arguments):
            for index, item in enumerate(value):
                yield from violations(item, arguments[0], (*path, index))


def _inside_struct(value: dict[str, Any], structs: list[Any], path: JsonPath) -> Iterator[Violation]:
    struct = structs[0]
    tag_field = struct.__struct_config__.tag_field
    if tag_field is not None and (tag_field in value or len(structs) > 1):
        tags = tuple(each.__struct_config__.tag for each in structs)
        if value.get(tag_field) not in tags:
            kind: Literal["choice", "missing"] = "choice" if tag_field in value else "missing"
            yield Violation(kind, (*path, tag_field), value.get(tag_field), tags)
            return
        struct = structs[tags.index(value[tag_field])]
    fields = fields_of(struct)
    for key, item in value.items():
        if key in fields:
            yield from violations(item, fields[key].type, (*path, key))
        elif key != tag_field and struct.__struct_config__.forbid_unknown_fields:
            yield Violation("unknown", (*path, str(key)), item, tuple(fields))
    for key, field in fields.items():
        if field.required and key not in value:
            yield Violation("missing", (*path, key))


def _type_name(member: Any) -> str:
    if get_origin(member) is Literal:
        return json_type(get_args(member)[0])
    if is_struct(member):
        return "an object"
    return _JSON_NAMES.get(get_origin(member) or member, "a string")


def _own_violation(
    value: Any, members: list[tuple[Any, msgspec.Meta | None]], path: JsonPath, reason: str
) -> Violation:
    actual = json_type(value)
    for member, bounds in members:
        if _type_name(member) == actual or (member is float and actual == "an integer"):
            if get_origin(member) is Literal:
                return Violation("choice", path, value, get_args(member))
            return Violation("constraint", path, value, (_type_name(member),), bounds, reason)
    names = dict.fromkeys(_type_name(member) for member, _ in members)
    return Violation("type", path, value, tuple(name for name in names if name != "null"))
