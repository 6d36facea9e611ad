"""The habits of each host, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from mockserver.model.refusals import CHECK_NAMES, CheckName

DialectName = Literal["openai", "azure", "gemini", "mistral", "ollama", "openrouter", "deepseek", "groq"]
IdStyle = Literal["openai", "call", "hex", "uuid", "short", "numbered", "gen", "nine", "call_00", "empty"]
ErrorStyle = Literal["openai", "azure", "flat", "numeric", "compact"]

_UNPROVEN = frozenset({"empty_tools"})  # reports on OpenAI conflict
_OPENAI_ONLY = _UNPROVEN | {
    *("unknown_parameter", "content_part", "reasoning_model", "output_limit", "web_search"),
    *("schema", "strict_keyword", "schema_name", "tool_name_length", "call_id_length"),
    *("image_part", "tool_choice"),
}


@dataclass(frozen=True, eq=False)
class Dialect:
    completion_id: IdStyle = "openai"
    call_id: IdStyle = "call"
    headers: Literal["openai", "azure", "bare"] = "bare"
    errors: ErrorStyle = "compact"
    skipped_checks: frozenset[str] = _OPENAI_ONLY
    # Bodies.
    openai_models: bool = False  # snapshots, refusal, annotations, token details, obfuscation
    service_tier: bool = False
    indented: bool = False
    sorted_keys: bool = False
    content_filters: bool = False
    native_finish_reason: bool = False
    reasoning_key: str = "reasoning_content"
    extra_keys: dict[str, Any] = field(default_factory=dict)
    # Streams.
    chunk_ids: bool = True
    comment: str = ""
    padding_key: str | None = None
    role_on_every_delta: bool = False
    whole_calls: bool = False
    call_index: bool = True
    streamed_call_finish: str = "tool_calls"
    finish_with_data: bool = False
    usage: Literal["own_chunk", "finish_chunk", "second_finish_chunk", "x_groq"] = "own_chunk"
    error_event: str = ""


DIALECTS = {
    "openai": Dialect(
        headers="openai",
        errors="openai",
        skipped_checks=_UNPROVEN,
        openai_models=True,
        service_tier=True,
        indented=True,
        padding_key="obfuscation",
    ),
    "azure": Dialect(
        headers="azure",
        errors="azure",
        skipped_checks=_UNPROVEN,
        openai_models=True,
        sorted_keys=True,
        content_filters=True,
        padding_key="obfuscation",
    ),
    "gemini": Dialect(
        completion_id="short",
        call_id="empty",
        chunk_ids=False,
        whole_calls=True,
        call_index=False,
        streamed_call_finish="stop",
        finish_with_data=True,
    ),
    "mistral": Dialect(
        completion_id="hex",
        call_id="nine",
        errors="flat",
        padding_key="p",
        whole_calls=True,
        finish_with_data=True,
        usage="finish_chunk",
    ),
    "ollama": Dialect(
        completion_id="numbered",
        reasoning_key="reasoning",
        extra_keys={"system_fingerprint": "fp_ollama"},
        role_on_every_delta=True,
        whole_calls=True,
    ),
    "openrouter": Dialect(
        completion_id="gen",
        errors="numeric",
        native_finish_reason=True,
        reasoning_key="reasoning",
        extra_keys={"provider": "OpenAI"},
        comment="OPENROUTER PROCESSING",
        role_on_every_delta=True,
        usage="second_finish_chunk",
    ),
    "deepseek": Dialect(completion_id="uuid", call_id="call_00", usage="finish_chunk"),
    "groq": Dialect(
        reasoning_key="reasoning",
        whole_calls=True,
        usage="x_groq",
        error_event="error",
    ),
}


def checks_off(dialect: str, host: str | None, switches: bool | Mapping[CheckName, bool]) -> frozenset[str]:
    """The checks that a script does not apply."""
    if isinstance(switches, bool):
        return DIALECTS[host or dialect].skipped_checks if switches else CHECK_NAMES
    on = {name for name, enabled in switches.items() if enabled}
    return DIALECTS[host or dialect].skipped_checks.union(switches) - on
