"""The JSON Schema of scripts. A copy ships beside this file: `chat-mock schema` writes it."""

import json

import msgspec

from mockserver.script.format import ScriptFile


def schema_text() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(ScriptFile)}
    return json.dumps(schema, indent=2, sort_keys=True) + "\n"
