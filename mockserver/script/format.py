"""The script format, whose replies are in `core.reply`. The shipped JSON Schema is generated from both."""

import json
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from mockserver import apis
from mockserver.core.draft import Json
from mockserver.core.reply import (
    NAMES_KEY,
    Closed,
    DialectName,
    Embeddings,
    Reply,
    Size,
    StreamShape,
    Texts,
    VariationName,
    one_of,
)
from mockserver.documents.schemas import json_schema

VERSION = 1
NAMES = {
    "apis": tuple(api.name for api in apis.APIS),
    "dialects": apis.DIALECT_NAMES,
    "checks": apis.CHECK_NAMES,
    "variations": apis.VARIATION_NAMES,
    "variations of embeddings": tuple(name for each in apis.EMBEDDINGS for name in each.changes),
    "error forms": tuple(dict.fromkeys(form for api in apis.APIS for form in api.error_forms)),
}

ApiName = Annotated[str, one_of("apis")]
Switches = Annotated[dict[str, bool], Meta(extra_json_schema={"propertyNames": {NAMES_KEY: "checks"}})]


class When(Closed):
    """Conditions on a request. All must hold."""

    api: ApiName | None = None
    model: str | None = None
    system: str | None = None
    system_contains: Texts | None = None
    system_regex: str | None = None
    user: str | None = None
    user_contains: Texts | None = None
    user_regex: str | None = None
    last_role: Literal["system", "developer", "user", "assistant", "tool", "function"] | None = None
    tool_result_contains: Texts | None = None
    tools: bool | Texts | None = None
    turn: Size | None = None
    stream: bool | None = None
    headers: dict[str, str] | None = None
    body: Json | None = None


class Rule(Closed):
    """`reply` never runs out; `replies` are given one each, in order."""

    name: str | None = None
    when: When | None = None
    reply: str | Reply | None = None
    replies: list[str | Reply] | None = None


class ScriptFile(Closed, rename={"schema": "$schema"}):
    """A chat-mock script. The first rule that matches, and is not used up, answers."""

    schema: str | None = None
    version: Literal[1] = 1
    rules: list[Rule] = []
    replies: list[str | Reply] | None = None
    dialect: DialectName | UnsetType = UNSET
    host: DialectName | None = None
    embeddings: bool | Embeddings = True
    seed: int | None = None
    clock: Annotated[int, Meta(ge=0, le=9_999_999_999)] | None = None
    api_key: str | None = None
    models: Annotated[list[str], Meta(min_length=1)] | None = None
    context_window: Size | None = None
    checks: bool | Switches = True
    stream: StreamShape | None = None
    variations: list[VariationName] = []


def as_list(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def schema_text() -> str:
    """The JSON Schema of scripts. A copy ships beside this file."""
    schema = json.loads(json.dumps(json_schema(ScriptFile)), object_hook=_with_names)
    return json.dumps(schema, indent=2, sort_keys=True) + "\n"


def _with_names(node: Json) -> Json:
    return {"enum": sorted(NAMES[node[NAMES_KEY]])} if NAMES_KEY in node else node
