"""Kernel functions as contracts.

The kernel's metadata loses detail: an optional collapses to its type, a Literal becomes an object, and no
default looks like None. So a function's own signature is read where there is one.
"""

import inspect
from dataclasses import replace
from typing import Any

from pydantic import PydanticUserError, TypeAdapter
from semantic_kernel.functions import KernelFunction, KernelFunctionFromMethod, KernelParameterMetadata

from reference_impl.core.contracts import NO_DEFAULT, FunctionContract, FunctionParameterContract
from reference_impl.core.signatures import VARIADIC, bare_type, parameter_contract

# The kernel fills parameters with these names itself.
_INJECTED = frozenset({"kernel", "service", "execution_settings", "arguments"})


def to_function_contract(function: KernelFunction) -> FunctionContract:
    """A kernel function as a model sees it, under its own name with no plugin prefix (PLG-2)."""
    signature = inspect.Signature()
    if isinstance(function, KernelFunctionFromMethod):
        signature = inspect.signature(function.method, eval_str=True)
    variadic = {name for name, parameter in signature.parameters.items() if parameter.kind in VARIADIC}
    parameters = [
        _parameter(metadata, signature.parameters.get(metadata.name or ""), function.is_prompt)
        for metadata in function.parameters
        if metadata.include_in_function_choices and metadata.name not in _INJECTED | variadic
    ]
    returned = function.return_parameter
    return_type = bare_type(signature.return_annotation) or (returned.type_object if returned else None)
    return FunctionContract(function.name, function.description, parameters, _known(return_type))


def _parameter(
    metadata: KernelParameterMetadata, declared: inspect.Parameter | None, is_prompt: bool
) -> FunctionParameterContract:
    contract = _from_metadata(metadata, is_prompt)
    if declared is not None and metadata.schema_data is not None:
        contract = _refined(contract, parameter_contract(declared, metadata.description))
    if contract.type is None or isinstance(contract.type, dict) or _has_json_form(contract.type):
        return contract
    return replace(contract, type=metadata.schema_data)  # a plain class, which only the kernel can build


def _from_metadata(metadata: KernelParameterMetadata, is_prompt: bool) -> FunctionParameterContract:
    kind = _known(metadata.type_object)
    if is_prompt and not metadata.type_:
        kind = str
    elif kind in (None, dict, list):
        kind = metadata.schema_data
    has_default = metadata.default_value is not None and not (is_prompt and metadata.default_value == "")
    return FunctionParameterContract(
        name=metadata.name or "",
        type=kind,
        description=metadata.description,
        required=bool(metadata.is_required) and not has_default,
        default=metadata.default_value if has_default else NO_DEFAULT,
    )


def _refined(
    listed: FunctionParameterContract, declared: FunctionParameterContract
) -> FunctionParameterContract:
    if declared.type is None:
        declared = replace(declared, type=Any if isinstance(listed.type, dict) else listed.type)
    if declared.required and not listed.required:  # such as `x: int | None`, optional to the kernel
        default = None if listed.default is NO_DEFAULT else listed.default
        declared = replace(declared, required=False, default=default)
    return replace(declared, description=listed.description or declared.description)


def _known(kind: Any) -> Any:
    return None if kind is inspect.Parameter.empty else kind


def _has_json_form(kind: Any) -> bool:
    try:
        TypeAdapter(kind)
    except PydanticUserError:
        return False
    return True
