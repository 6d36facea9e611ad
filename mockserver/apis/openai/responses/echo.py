"""A response object repeats its request's settings, with the defaults filled in."""

import re
from typing import Any

from mockserver.apis.openai.hosts import Dialect
from mockserver.apis.openai.models import model_named
from mockserver.apis.openai.responses.request import Reasoning, ResponsesRequest
from mockserver.core import templates
from mockserver.core.draft import Json

_PREVIOUS_ID = templates.value_slot(templates.OWN)
_NO_TOKENS = {"image_tokens": 0, "text_tokens": 0}
_TOOL_USAGE = {
    "image_gen": {
        "input_tokens": 0,
        "input_tokens_details": _NO_TOKENS,
        "output_tokens": 0,
        "output_tokens_details": _NO_TOKENS,
        "total_tokens": 0,
    },
    "web_search": {"num_requests": 0},
}


def gpt_version(model: str) -> tuple[int, int]:
    """(5, 4) for gpt-5.4-mini, and (0, 0) for a model of another line. Defaults change with it."""
    found = re.match(r"gpt-(\d)(?:\.(\d+))?(?!\d)", model)
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def echo(asked: ResponsesRequest, dialect: Dialect) -> Json:
    """A response that has just begun, with its keys in the API's order."""
    name = asked.model or ""
    newer = gpt_version(name) >= (5, 2)
    return {
        "id": None,
        "object": "response",
        "created_at": templates.CREATED,
        "status": "in_progress",
        "background": bool(asked.background),
        "billing": {"payer": "developer"},
        "completed_at": None,
        **({"conversation": {"id": asked.conversation_id}} if asked.conversation_id else {}),
        "error": None,
        "frequency_penalty": asked.frequency_penalty or 0.0,
        "incomplete_details": None,
        "instructions": asked.instructions,
        "max_output_tokens": asked.max_output_tokens,
        "max_tool_calls": asked.max_tool_calls,
        "model": model_named(name).snapshot if dialect.openai_models else name,
        "moderation": None,
        "output": [],
        "parallel_tool_calls": asked.parallel_tool_calls is not False,
        "presence_penalty": asked.presence_penalty or 0.0,
        "previous_response_id": _PREVIOUS_ID,
        **({"prompt": asked.prompt} if asked.prompt else {}),
        "prompt_cache_key": asked.prompt_cache_key,
        "prompt_cache_retention": asked.prompt_cache_retention or ("24h" if newer else "in_memory"),
        "reasoning": _reasoning(asked.reasoning or Reasoning(), name),
        "safety_identifier": asked.safety_identifier,
        "service_tier": asked.service_tier or "auto",
        "store": asked.store is not False,
        "temperature": 1.0 if asked.temperature is None else asked.temperature,
        "text": {
            "format": _format(asked.output_format),
            "verbosity": (asked.text and asked.text.verbosity) or "medium",
        },
        "tool_choice": asked.tool_choice or "auto",
        "tool_usage": _TOOL_USAGE,
        "tools": [_tool(tool) for tool in asked.tools or ()],
        "top_logprobs": asked.top_logprobs or 0,
        "top_p": (0.98 if newer else 1.0) if asked.top_p is None else asked.top_p,
        "truncation": asked.truncation or "disabled",
        "usage": None,
        "user": asked.user,
        "metadata": asked.metadata or {},
    }


def _reasoning(asked: Reasoning, model: str) -> Json:
    summary = asked.summary or asked.generate_summary
    summary = "detailed" if summary == "auto" else summary
    if not model_named(model).reasoning:
        return {"context": asked.context, "effort": asked.effort, "summary": summary}
    version = gpt_version(model)
    return {
        "context": asked.context or ("all_turns" if version >= (5, 6) else "current_turn"),
        "effort": asked.effort or ("none" if (5, 1) <= version <= (5, 4) else "medium"),
        "mode": "standard",
        "summary": summary,
    }


def _format(wanted: Json) -> Json:
    if wanted.get("type") != "json_schema":
        return wanted
    return {"type": None, "description": None, "name": None, "schema": None, "strict": True} | wanted


def _tool(tool: Json) -> Json:
    if tool.get("type") != "function":
        return tool
    keys = ("type", "description", "name", "output_schema", "parameters", "strict")
    echoed = dict.fromkeys(keys) | tool
    if echoed["strict"] is None:  # the API makes such a tool strict, and does not refuse it
        echoed |= {"parameters": _closed(echoed["parameters"]), "strict": True}
    return echoed


def _closed(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return [_closed(each) for each in schema] if isinstance(schema, list) else schema
    closed = schema | {key: _closed(schema[key]) for key in ("items", "anyOf") if key in schema}
    for key in ("properties", "$defs"):
        if isinstance(named := schema.get(key), dict):
            closed[key] = {name: _closed(each) for name, each in named.items()}
    if isinstance(properties := schema.get("properties"), dict):
        closed |= {"required": list(properties), "additionalProperties": False}
    return closed
