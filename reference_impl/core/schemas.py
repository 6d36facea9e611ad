"""Python types as JSON Schema, in the plain form that every host accepts."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from reference_impl.core.errors import InvalidSchemaError

Schema = dict[str, Any]
OutputSchema = Mapping[str, Any] | type[BaseModel]


class _WithoutFieldTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schemas_of(adapters: Mapping[str, TypeAdapter[Any]]) -> tuple[dict[str, Schema], dict[str, Schema]]:
    """Each type's schema with named types written in place, and the definitions that recursion needs."""
    schemas, shared = TypeAdapter.json_schemas(
        [(name, "validation", adapter) for name, adapter in adapters.items()],
        schema_generator=_WithoutFieldTitles,
    )
    definitions = shared.get("$defs", {})
    recursive: set[str] = set()

    def inlined(node: Any, inside: frozenset[str]) -> Any:
        if isinstance(node, list):
            return [inlined(item, inside) for item in node]
        if not isinstance(node, dict):
            return node
        # A discriminator points into the definitions, and the `const` of each variant says as much.
        skipped = "discriminator" if "oneOf" in node else None
        node = {key: inlined(value, inside) for key, value in node.items() if key != skipped}
        name = str(node.get("$ref")).rpartition("/")[2]
        if name in inside:
            recursive.add(name)
        elif name in definitions:
            del node["$ref"]
            body = {key: value for key, value in definitions[name].items() if key != "title"}
            return inlined(body, inside | {name}) | node
        return node

    plain = {name: inlined(schema, frozenset()) for (name, _), schema in schemas.items()}
    return plain, definitions if recursive else {}


def without_null(schema: Schema) -> Schema:
    """The schema less its null alternative."""
    if "anyOf" not in schema:
        return schema
    others = [option for option in schema["anyOf"] if option != {"type": "null"}]
    rest = {key: value for key, value in schema.items() if key != "anyOf"}
    return (others[0] if len(others) == 1 else {"anyOf": others}) | rest


def json_schema_format(output: OutputSchema) -> Schema:
    """The `response_format` that asks for this schema (AGT-10)."""
    schema = dict(output) if isinstance(output, Mapping) else output.model_json_schema()
    title = schema.get("title")
    if not title:
        raise InvalidSchemaError("An output schema needs a title: it names the response format.")
    # The API takes only these characters, and a generic model's title is like `Page[Item]`.
    named = {"name": re.sub(r"[^a-zA-Z0-9_-]", "_", title), "schema": schema}
    if "description" in schema:
        named["description"] = schema["description"]
    return {"type": "json_schema", "json_schema": named}
