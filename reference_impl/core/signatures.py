"""Contracts read from Python signatures."""

import inspect
from dataclasses import replace
from typing import Annotated, Any, get_args, get_origin

from pydantic.fields import FieldInfo

from reference_impl.core.contracts import NO_DEFAULT, FunctionParameterContract

VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def parameter_contract(parameter: inspect.Parameter, description: str | None) -> FunctionParameterContract:
    """The contract of one parameter. A description in `Annotated` wins over the one given."""
    annotation, default = parameter.annotation, parameter.default
    if isinstance(default, FieldInfo):  # `days: int = Field(3, gt=0)`
        annotation = Annotated[annotation, default]
        default = NO_DEFAULT if default.is_required() else default.get_default(call_default_factory=True)
    contract = FunctionParameterContract(
        name=parameter.name,
        type=bare_type(annotation),
        description=next((note for note in _notes(annotation) if isinstance(note, str)), description),
        required=default is NO_DEFAULT,
        default=default,
    )
    # `note: str = None` is the older way to write `str | None`.
    if default is None and isinstance(contract.type, type):
        return replace(contract, type=contract.type | None)
    return contract


def bare_type(annotation: Any) -> Any:
    """The annotation without notes meant for people; constraints stay. None where there is no annotation."""
    if annotation is inspect.Parameter.empty:
        return None
    notes = _notes(annotation)
    if notes and all(isinstance(note, str | dict) for note in notes):
        return get_args(annotation)[0]
    return annotation


def _notes(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation)[1:] if get_origin(annotation) is Annotated else ()
