"""The JSON Schema of a file format, for editors and for programs in other languages."""

from inspect import cleandoc
from typing import Any

import msgspec


def json_schema(shape: type) -> dict[str, Any]:
    schema = msgspec.json.schema(shape)
    for definition in schema["$defs"].values():
        if "description" in definition:  # a docstring, which keeps its indentation before Python 3.13
            definition["description"] = cleandoc(definition["description"])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
