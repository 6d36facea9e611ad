"""Functions declared as data."""

from typing import Any, Literal

from msgspec import UNSET, UnsetType

from conformance.protocol.base import Shape

# A closed list, so that an adapter in a statically typed language needs one switch and no code generation.
TypeName = Literal[
    "string",
    "integer",
    "number",
    "boolean",
    "string?",
    "integer?",
    "string[]",
    "integer[]",
    "unit",
    "point",
    "point[]",
    "map<integer>",
]


class Parameter(Shape, kw_only=True):
    """A parameter. A null `name` or `type` is built as such. Without a `default` key it has no default.

    Only a type with `?` allows null. `unit` is an enumeration of Celsius and Fahrenheit, which travels by
    its member's name. `point` is `{x: integer, label: string}`.
    """

    name: str | None
    type: TypeName | None = "string"
    description: str | None = None
    required: bool = True
    default: Any | UnsetType = UNSET


class Contract(Shape, kw_only=True):
    """A FunctionContract."""

    name: str
    description: str | None = None
    parameters: list[Parameter] = []
    return_type: TypeName | None = None


class Function(Contract, kw_only=True):
    """A contract with a body. It records its invocation, then throws `throws` if set, or returns `result`.

    In a kernel plugin, each `{name}` in a text `result` is replaced by that argument. Any other
    result is returned as a native value, such as a number or a map, and not as JSON text.
    """

    result: Any = "ok"
    throws: str | None = None


class Invocation(Shape, kw_only=True):
    """One run of a function body: typed `arguments` with defaults applied, or a map entry's JSON `text`."""

    name: str
    arguments: dict[str, Any] | None = None
    text: str | None = None
