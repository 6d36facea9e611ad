"""The `@tool` decorator: a contract and a JSON wrapper from a typed function (TOOL-3)."""

import copy
import functools
import inspect
from collections.abc import Callable
from types import MethodType
from typing import Any, Generic, ParamSpec, TypeVar, overload

import docstring_parser

from reference_impl.core.awaiting import resolved
from reference_impl.core.contracts import FunctionContract
from reference_impl.core.errors import InvalidContractError
from reference_impl.core.json_text import result_text
from reference_impl.core.schemas import tool_name
from reference_impl.core.signatures import VARIADIC, bare_type, parameter_contract

P = ParamSpec("P")
R = TypeVar("R")


class Tool(Generic[P, R]):
    """A function that a model can call. Calling it directly works as before."""

    def __init__(self, function: Callable[P, R], contract: FunctionContract) -> None:
        functools.update_wrapper(self, function)
        self._function: Callable[..., R] = function
        self.contract = contract

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> "Tool[..., R]":
        if instance is None or not _takes_self(inspect.signature(self._function)):
            return self
        bound = copy.copy(self)
        bound._function = MethodType(self._function, instance)
        return bound

    async def wrapper(self, arguments: str) -> str:
        """Run the function on a model's JSON arguments, and give its result as text."""
        return result_text(await resolved(self.bind(arguments)()))

    def bind(self, arguments: str) -> Callable[[], R]:
        """Check a model's JSON arguments now, and give what runs the function on them."""
        return functools.partial(self._function, **self.contract.decode_arguments(arguments))


def tool_behind(entry: Callable[[str], Any]) -> Tool[..., Any] | None:
    """The tool whose `wrapper` this entry of a function map is, if any."""
    return getattr(entry, "__self__", None) if getattr(entry, "__func__", None) is Tool.wrapper else None


@overload
def tool(
    function: Callable[P, R], /, *, name: str | None = ..., description: str | None = ...
) -> Tool[P, R]: ...
@overload
def tool(
    *, name: str | None = ..., description: str | None = ...
) -> Callable[[Callable[P, R]], Tool[P, R]]: ...
def tool(
    function: Callable[..., Any] | None = None, /, *, name: str | None = None, description: str | None = None
) -> Any:
    """Make a Tool of a typed function or method, sync or async, described by its docstring."""
    if function is None:
        return functools.partial(tool, name=name, description=description)
    return Tool(function, _contract_of(function, name or tool_name(function.__name__), description))


def _contract_of(function: Callable[..., Any], name: str, description: str | None) -> FunctionContract:
    signature = inspect.signature(function, eval_str=True)
    parameters = [p for p in signature.parameters.values() if p.kind not in VARIADIC]
    if _takes_self(signature):
        del parameters[0]
    for parameter in parameters:
        if parameter.annotation is parameter.empty or parameter.kind is parameter.POSITIONAL_ONLY:
            raise InvalidContractError(
                f"The parameter {parameter.name!r} of {name} must be annotated and take a keyword."
            )
    docstring = docstring_parser.parse(inspect.getdoc(function) or "")
    described = {entry.arg_name: entry.description for entry in docstring.params}
    return FunctionContract(
        name=name,
        description=description or (docstring.description or "").strip() or None,
        parameters=[parameter_contract(p, described.get(p.name)) for p in parameters],
        return_type=bare_type(signature.return_annotation),
    )


def _takes_self(signature: inspect.Signature) -> bool:
    return next(iter(signature.parameters), None) == "self"
