"""Each host as one row of data: its habits, its refusals and what it lets through."""

import re
from dataclasses import dataclass, field
from typing import Literal

from mockserver.apis.api import Context
from mockserver.apis.openai.refusals import CheckName, Leniency
from mockserver.core.draft import Json
from mockserver.core.refusals import Policy

IdStyle = Literal[
    "openai",
    "call",
    "hex",
    "uuid",
    "short",
    "numbered",
    "gen",
    "nine",
    "call_00",
    "empty",
    "chat_hex",
    "tool_hex",
    "chat_letters",
    "letters",
]
ErrorStyle = Literal["openai", "azure", "flat", "numeric", "compact", "vllm", "llamacpp"]

_UNPROVEN = frozenset({"empty_tools"})  # Reports conflict on whether OpenAI refuses it.
_OPENAI_ONLY = _UNPROVEN | {
    *("unknown_parameter", "content_part", "reasoning_model", "output_limit", "web_search"),
    *("schema", "strict_keyword", "schema_name", "tool_name_length", "call_id_length"),
    *("image_part", "tool_choice", "dependent_option", "file_part", "metadata", "key_length"),
    *("duplicate_item", "item_id", "reasoning_pairing", "stored_item"),
    *("returned_item", "encrypted_content", "hosted_tool"),
}
_SELF_HOSTED = _OPENAI_ONLY | {"json_word", "strict_schema", "message_name", "tool_name"}


@dataclass(frozen=True, eq=False)
class Dialect:
    completion_id: IdStyle = "openai"
    call_id: IdStyle = "call"
    headers: Literal["openai", "azure", "bare"] = "bare"
    errors: ErrorStyle = "compact"
    thinking_models: str = ""  # a pattern for the models that think unasked
    # Requests.
    skipped_checks: frozenset[str] = _OPENAI_ONLY
    accepts: tuple[Leniency, ...] = ()
    # Its own refusals, for a script that names it as `host`.
    refuses: tuple[CheckName, ...] = ()
    refused_fields: tuple[str, ...] = ()  # a parameter, or a role and a key of its messages
    own_fields: tuple[str, ...] | None = None  # If given, the host takes only these and OpenAI's.
    wording: Literal["google", "mistral", "deepseek", "groq"] | None = None
    # Bodies.
    openai_models: bool = False  # snapshots, refusal, annotations, token details, obfuscation
    service_tier: bool = False
    indented: bool = False
    sorted_keys: bool = False
    content_filters: bool = False
    native_finish_reason: bool = False
    reasoning_key: str = "reasoning_content"
    thinking_parts: bool = False  # reasoning is a part of the content
    signs_calls: bool = False
    empty_calls: bool = False  # `tool_calls: []` beside text
    content_beside_calls: str | None = None
    choice_per_call: bool = False
    stop_reason: bool = False
    timings: bool = False
    extra_keys: Json = field(default_factory=dict)
    # Streams.
    chunk_ids: bool = True
    comment: str = ""
    padding_key: str | None = None
    opening: Json | None = None  # a first delta that is the same for every reply
    role_on_every_delta: bool = False
    brace_with_name: bool = False  # a call's first delta holds the `{` of its arguments
    whole_calls: bool = False
    call_index: bool = True
    streamed_call_finish: str = "tool_calls"
    finish_with_data: bool = False
    usage: Literal["own_chunk", "unannounced_chunk", "finish_chunk", "second_finish_chunk", "x_groq"] = (
        "own_chunk"
    )
    error_event: str = ""

    def thinks(self, model: str) -> bool:
        return bool(self.thinking_models and re.search(self.thinking_models, model))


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
        thinking_models="gemini-3",
        skipped_checks=_OPENAI_ONLY | {"json_word"},
        accepts=("many_stops",),
        refuses=("host_field", "thought_signature"),
        refused_fields=("frequency_penalty", "store"),
        own_fields=("extra_body",),
        wording="google",
        signs_calls=True,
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
        skipped_checks=_OPENAI_ONLY | {"json_word"},
        accepts=("untyped_tools", "any_tool_choice", "empty_calls", "many_stops"),
        refuses=("host_field", "call_id_format"),
        refused_fields=("max_completion_tokens", "assistant.reasoning_content", "user.name"),
        wording="mistral",
        thinking_parts=True,
        padding_key="p",
        whole_calls=True,
        finish_with_data=True,
        usage="finish_chunk",
    ),
    "ollama": Dialect(
        completion_id="numbered",
        skipped_checks=_SELF_HOSTED,
        accepts=("many_stops",),
        reasoning_key="reasoning",
        extra_keys={"system_fingerprint": "fp_ollama"},
        role_on_every_delta=True,
        whole_calls=True,
    ),
    "openrouter": Dialect(
        completion_id="gen",
        errors="numeric",
        skipped_checks=_OPENAI_ONLY | {"strict_schema"},
        accepts=("own_tools", "many_stops"),
        native_finish_reason=True,
        reasoning_key="reasoning",
        extra_keys={"provider": "OpenAI"},
        comment="OPENROUTER PROCESSING",
        role_on_every_delta=True,
        usage="second_finish_chunk",
    ),
    "deepseek": Dialect(
        completion_id="uuid",
        call_id="call_00",
        thinking_models="^deepseek-(reasoner|v4|flash)",
        accepts=("many_stops",),
        refuses=("developer_role", "json_schema_format", "reasoning_sent_back", "forced_tool", "call_order"),
        wording="deepseek",
        usage="finish_chunk",
    ),
    "groq": Dialect(
        accepts=("own_tools",),
        refuses=("host_field",),
        refused_fields=("assistant.reasoning_content",),
        wording="groq",
        reasoning_key="reasoning",
        whole_calls=True,
        usage="x_groq",
        error_event="error",
    ),
    "vllm": Dialect(
        completion_id="chat_hex",
        call_id="tool_hex",
        errors="vllm",
        skipped_checks=_SELF_HOSTED,
        accepts=("untyped_tools", "empty_calls", "many_stops"),
        refuses=("empty_tools",),
        reasoning_key="reasoning",
        empty_calls=True,
        stop_reason=True,
        opening={"role": "assistant"},
        finish_with_data=True,
    ),
    "llamacpp": Dialect(
        completion_id="chat_letters",
        call_id="letters",
        errors="llamacpp",
        skipped_checks=_SELF_HOSTED,
        accepts=("empty_calls", "many_stops"),
        content_beside_calls="",
        timings=True,
        extra_keys={"system_fingerprint": "b1-0000000"},
        opening={"role": "assistant", "content": None},
        brace_with_name=True,
        usage="unannounced_chunk",
    ),
    "copilot": Dialect(choice_per_call=True),
}


def dialect_of(context: Context) -> Dialect:
    return DIALECTS[context.policy.dialect]


def leniencies(policy: Policy) -> tuple[Leniency, ...]:
    """What the host takes although OpenAI does not."""
    return DIALECTS[policy.host or policy.dialect].accepts
