"""Contracts read from Python signatures."""

import inspect
from dataclasses import replace
from typing import Annotated, Any, Optional, cast, get_args, get_origin

from pydantic.fields import FieldInfo

from reference_impl.core.contracts import NO_DEFAULT, FunctionParameterContract

VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def parameter_contract(parameter: inspect.Parameter, description: str | None) -> FunctionParameterContract:
    """The contract of one parameter. A description in `Annotated` wins over the one given."""
    annotation, default, factory = parameter.annotation, parameter.default, None
    if isinstance(default, FieldInfo):  # `days: int = Field(3, gt=0)`
        annotation, default = Annotated[annotation, default], NO_DEFAULT
    fields = [note for note in _notes(annotation) if isinstance(note, FieldInfo) and not note.is_required()]
    if fields and default is NO_DEFAULT:
        factory = cast(Any, fields[-1].default_factory)
        default = NO_DEFAULT if factory else fields[-1].default
    contract = FunctionParameterContract(
        name=parameter.name,
        type=bare_type(annotation),
        description=next((note for note in _notes(annotation) if isinstance(note, str)), description),
        required=default is NO_DEFAULT and factory is None,
        default=default,
        default_factory=factory,
    )
    # `tags: list[str] = None` is the older way to write `list[str] | None`.
    if default is None and contract.type not in (None, Any):
        return replace(contract, type=Optional[contract.type])  # noqa: UP045 (not every annotation has `|`)
    return contract


def bare_type(annotation: Any) -> Any:
    """The annotation without notes meant for people; constraints stay. None where there is no annotation."""
    if annotation is inspect.Parameter.empty:
        return None
    if not (notes := _notes(annotation)):
        return annotation
    constraints = [note for note in notes if not isinstance(note, str | dict)]
    kind = get_args(annotation)[0]
    return Annotated[(kind, *constraints)] if constraints else kind


def _notes(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation)[1:] if get_origin(annotation) is Annotated else ()
