"""The JSON Schema of scripts. A copy ships beside this file: `chat-mock schema` writes it."""

import json

from mockserver.documents.schemas import json_schema
from mockserver.script.format import ScriptFile


def schema_text() -> str:
    schema = json_schema(ScriptFile)
    return json.dumps(schema, indent=2, sort_keys=True) + "\n"
