"""Python types as JSON Schema, in the plain form that every host accepts."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel, PydanticUserError, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from reference_impl.core.errors import InvalidSchemaError

Schema = dict[str, Any]
OutputSchema = Mapping[str, Any] | type[BaseModel]

# The keywords that hold other schemas: one, a list of them, or a mapping from names to them.
_HOLD_ONE = ("items", "additionalProperties", "propertyNames", "contains", "not", "contentSchema")
_HOLD_SEVERAL = ("anyOf", "oneOf", "allOf", "prefixItems")
_HOLD_NAMED = ("properties", "patternProperties", "$defs")


class _WithoutFieldTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schemas_of(adapters: Mapping[str, TypeAdapter[Any]]) -> tuple[dict[str, Schema], dict[str, Schema]]:
    """Each type's schema with named types written in place, and the definitions that recursion needs."""
    schemas, shared = TypeAdapter.json_schemas(
        [(name, "validation", adapter) for name, adapter in adapters.items()],
        schema_generator=_WithoutFieldTitles,
    )
    return inlined({name: schema for (name, _), schema in schemas.items()}, shared.get("$defs", {}))


def inlined(
    schemas: Mapping[str, Schema], definitions: dict[str, Schema]
) -> tuple[dict[str, Schema], dict[str, Schema]]:
    """The schemas with the definitions written in place, and the definitions again if one is recursive."""
    recursive: set[str] = set()

    def expanded(node: Schema, inside: frozenset[str]) -> Schema:
        node = _with_children(node, lambda child: expanded(child, inside))
        # A discriminator points into the definitions, and the `const` of each variant says as much.
        node.pop("discriminator", None)
        name = str(node.get("$ref")).rpartition("/")[2]
        if name in inside:
            recursive.add(name)
        elif "$ref" in node and name in definitions:
            del node["$ref"]
            body = {key: value for key, value in definitions[name].items() if key != "title"}
            return expanded(body, inside | {name}) | node
        return node

    plain = {name: expanded(schema, frozenset()) for name, schema in schemas.items()}
    return plain, definitions if recursive else {}


def accepted(schema: Mapping[str, Any]) -> Schema:
    """The same schema, less what pydantic or Semantic Kernel write and OpenAI refuses."""
    node = dict(schema)
    if isinstance(node.get("items"), list):  # a tuple, as older drafts wrote it
        node["prefixItems"] = node.pop("items")
    if node.get("prefixItems") == []:
        del node["prefixItems"]
    node = _with_children(node, accepted)
    kinds = node.get("type")
    if "items" not in node and (kinds == "array" or (isinstance(kinds, list) and "array" in kinds)):
        # OpenAI wants `items` even on a tuple, and a host that ignores `prefixItems` learns from it.
        is_fixed = "prefixItems" in node and node.get("maxItems") == len(node["prefixItems"])
        node["items"] = {"anyOf": node["prefixItems"]} if is_fixed else {}
    if not isinstance(node.get("description", ""), str):
        del node["description"]
    return {key: value for key, value in node.items() if _is_finite(value)}


def without_null(schema: Schema) -> Schema:
    """The schema less its null alternative."""
    if "anyOf" not in schema:
        return schema
    others = [without_null(option) for option in schema["anyOf"] if option != {"type": "null"}]
    rest = {key: value for key, value in schema.items() if key != "anyOf"}
    return (others[0] if len(others) == 1 else {"anyOf": others or schema["anyOf"]}) | rest


def json_schema_format(output: OutputSchema) -> Schema:
    """The `response_format` that asks for this schema (AGT-10)."""
    schema = dict(output) if isinstance(output, Mapping) else _model_schema(output)
    title = schema.get("title")
    if not title:
        raise InvalidSchemaError("An output schema needs a title: it names the response format.")
    # The API takes only these characters, and a generic model's title is like `Page[Item]`.
    named = {"name": re.sub(r"[^a-zA-Z0-9_-]", "_", title)[:64], "schema": schema}
    if "description" in schema:
        named["description"] = schema["description"]
    return {"type": "json_schema", "json_schema": named}


def tool_name(name: str) -> str:
    """A Python function's name as the API takes it. One that must change gains a digest, to stay distinct."""
    if re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", name):
        return name
    return f"{re.sub(r'[^a-zA-Z0-9_-]', '_', name)[:55]}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def _model_schema(model: type[BaseModel]) -> Schema:
    if not isinstance(model, type(BaseModel)):
        raise InvalidSchemaError(
            f"An output schema is a pydantic model's class or a JSON Schema, and {model!r} is neither. "
            "For a dataclass or a TypedDict, pass pydantic.TypeAdapter(the_class).json_schema()."
        )
    try:
        schema = model.model_json_schema()
    except PydanticUserError as error:
        raise InvalidSchemaError(f"{model.__name__} has no JSON form: {error}") from error
    if len(schema.get("allOf", ())) == 1:  # how pydantic wrote a reference before 2.9
        schema = schema.pop("allOf")[0] | schema
    while "$ref" in schema:  # a recursive model's root is only a reference
        name = schema.pop("$ref").rpartition("/")[2]
        schema = schema["$defs"][name] | schema
    if schema.get("type") != "object":
        raise InvalidSchemaError(
            f"OpenAI takes only an object as output, and {model.__name__} is not one. "
            "Make it a field of a model."
        )
    return accepted(schema)


def _with_children(schema: Mapping[str, Any], change: Callable[[Schema], Schema]) -> Schema:
    """A copy in which `change` has been applied to each schema directly inside, and to no mere data."""

    def changed(child: Any) -> Any:
        return change(child) if isinstance(child, dict) else child

    node = dict(schema)
    for key, value in schema.items():
        if key in _HOLD_ONE:
            node[key] = changed(value)
        elif key in _HOLD_SEVERAL:
            node[key] = list(map(changed, value))
        elif key in _HOLD_NAMED:
            node[key] = {name: changed(child) for name, child in value.items()}
    return node


def _is_finite(value: Any) -> bool:
    """JSON has no infinity, so a default or a bound of `math.inf` cannot be sent."""
    try:
        json.dumps(value, allow_nan=False, default=str)
    except ValueError:
        return False
    return True
