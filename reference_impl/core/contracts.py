"""What a function is called and takes: shown to the model, and enforced on the model's arguments."""

import copy
import inspect
import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final, TypeVar

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from reference_impl.core.errors import InvalidArgumentsError, InvalidConfigurationError, InvalidContractError
from reference_impl.core.json_text import parse_arguments
from reference_impl.core.schemas import Schema, accepted, inlined, schemas_of, without_null

T = TypeVar("T")

NO_DEFAULT: Final[Any] = inspect.Parameter.empty


@dataclass(frozen=True)
class FunctionParameterContract:
    """One parameter. `type` is a Python annotation, such as `list[int]`, or a JSON Schema as a mapping."""

    name: str
    type: Any
    description: str | None = None
    required: bool = True
    default: Any = NO_DEFAULT
    default_factory: Callable[[], Any] | None = None

    def _fresh_default(self) -> Any:
        """No two calls share a default that one of them could change."""
        if self.default_factory is not None:
            return self.default_factory()
        return self.default if isinstance(self.default, Hashable) else copy.deepcopy(self.default)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        if self.type is None:
            raise InvalidContractError(f"The parameter {self.name!r} has no type.")
        try:
            return TypeAdapter(self.type)
        except PydanticUserError as error:
            raise InvalidContractError(f"The type of {self.name!r} has no JSON form: {self.type}") from error

    def _decode(self, value: Any) -> Any:
        """The JSON value as the declared type. Raises ValueError rather than guess (PLG-11)."""
        if isinstance(self.type, Mapping):
            return _checked_against(self.type, value)
        try:
            # Strict validation builds enums, dates and tuples only from JSON text.
            return self._adapter.validate_json(json.dumps(value), strict=True)
        except ValidationError as error:
            problems = (" ".join([*map(str, problem["loc"]), problem["msg"]]) for problem in error.errors())
            raise ValueError("; ".join(problems)) from error


@dataclass(frozen=True)
class FunctionContract:
    """A function as a model sees it."""

    name: str
    description: str | None = None
    parameters: Sequence[FunctionParameterContract] = ()
    return_type: Any = None

    @cached_property
    def parameters_schema(self) -> Schema:
        """The JSON Schema of the arguments object."""
        if not all(parameter.name for parameter in self.parameters):
            raise InvalidContractError(f"A parameter of {self.name!r} has no name.")
        if len({parameter.name for parameter in self.parameters}) < len(self.parameters):
            raise InvalidContractError(f"Two parameters of {self.name!r} have the same name.")
        typed = {p.name: p._adapter for p in self.parameters if not isinstance(p.type, Mapping)}
        try:
            schemas, definitions = schemas_of(typed)
        except PydanticUserError as error:
            raise InvalidContractError(f"A parameter of {self.name!r} has no JSON form: {error}") from error
        for parameter in self.parameters:
            if parameter.name not in schemas:  # given as a schema, whose references start at its own root
                given = dict(parameter.type)
                plain, needed = inlined({parameter.name: given}, given.pop("$defs", {}))
                schemas, definitions = schemas | plain, definitions | needed
        schema = {
            "type": "object",
            "properties": {p.name: _property(p, schemas[p.name]) for p in self.parameters},
            "required": [p.name for p in self.parameters if p.required],
            **({"$defs": definitions} if definitions else {}),
        }
        return accepted(schema)

    def decode_arguments(self, text: str) -> dict[str, Any]:
        """A model's JSON arguments as typed keyword arguments, with defaults and without undeclared ones."""
        given = parse_arguments(self.name, text)
        if given is None:
            given = {}
        if not isinstance(given, dict):
            raise InvalidArgumentsError(f"The arguments of {self.name} are not a JSON object.", self.name)
        arguments = {}
        for parameter in self.parameters:
            if parameter.name in given:
                arguments[parameter.name] = self._decoded(parameter, given[parameter.name])
            elif parameter.default is not NO_DEFAULT or parameter.default_factory is not None:
                arguments[parameter.name] = parameter._fresh_default()
            elif parameter.required:
                raise self._rejection(parameter, "is missing")
        return arguments

    def _decoded(self, parameter: FunctionParameterContract, value: Any) -> Any:
        try:
            return parameter._decode(value)
        except ValueError as error:
            raise self._rejection(parameter, f"is invalid: {error}") from error

    def _rejection(self, parameter: FunctionParameterContract, problem: str) -> InvalidArgumentsError:
        message = f"The argument {parameter.name!r} of {self.name} {problem}."
        return InvalidArgumentsError(message, self.name, parameter.name)


def require_contract(function: T) -> T:
    """`function`, unless it is the Python function itself where its description is wanted."""
    if callable(function):
        name = getattr(function, "__name__", "the function")
        first = (
            "is a tool. Register"
            if hasattr(function, "contract")
            else "is a function. Add @tool, and register"
        )
        raise InvalidConfigurationError(
            f"`functions` takes contracts, and {name!r} {first} "
            f"FunctionCallMiddleware.from_tools({name}) to run it, or pass {name}.contract only to offer it."
        )
    return function


def _property(parameter: FunctionParameterContract, schema: Mapping[str, Any]) -> Schema:
    # The model can leave an optional argument out, so it need not be offered null as well.
    shown = dict(schema) if parameter.required else without_null(dict(schema))
    if parameter.description:
        shown["description"] = parameter.description
    return shown


def _checked_against(schema: Mapping[str, Any], value: Any) -> Any:
    import jsonschema  # slow to import, and most contracts use Python types

    try:
        jsonschema.validate(value, accepted(schema))
    except jsonschema.ValidationError as error:
        raise ValueError(error.message) from error
    return value
