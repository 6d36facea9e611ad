"""Parameters that particular models refuse."""

from collections.abc import Iterator

from mockserver.check.refusal import Refusal
from mockserver.check.request import ChatRequest
from mockserver.model.models import LONGEST_NAME, SNAPSHOTS, model_named

_GPT_5 = ("gpt-5", "gpt-5-mini", "gpt-5-nano")
_NO_STOP = ("o1-mini", "o3", "o4-mini", *_GPT_5)
_FIXED_TEMPERATURE = ("o1", "o1-preview", *_NO_STOP)


def model_support(chat: ChatRequest) -> Iterator[Refusal]:
    if not chat.model:
        yield Refusal("types", "you must provide a model parameter")
    model = model_named(chat.model[:LONGEST_NAME])
    if model.reasoning:
        yield from _reasoning_parameters(chat, model.family)
        yield from _reasoning_messages(chat, model.family)
    if chat.web_search_options is not None and model.family in SNAPSHOTS:
        yield Refusal("web_search", "Web search options not supported with this model.", "web_search_options")


def _reasoning_parameters(chat: ChatRequest, family: str) -> Iterator[Refusal]:
    if chat.max_tokens is not None:
        yield _unsupported_parameter("max_tokens", " Use 'max_completion_tokens' instead.")
    if chat.stop and family in _NO_STOP:
        yield _unsupported_parameter("stop")
    if chat.temperature not in (None, 1) and family in _FIXED_TEMPERATURE:
        advice = " Only the default (1) value is supported."
        yield _unsupported_value("temperature", f"{chat.temperature:g}", advice)


def _reasoning_messages(chat: ChatRequest, family: str) -> Iterator[Refusal]:
    for index, message in enumerate(chat.messages):
        param = f"messages[{index}]"
        if family == "o1-mini" and message.role in ("system", "developer"):
            yield _unsupported_value(f"{param}.role", f"'{message.role}'")
        parts = message.content if isinstance(message.content, list) else ()
        if family in _GPT_5 and any(part.type == "input_audio" for part in parts):
            text = f"Invalid '{param}'. Content blocks are expected to be either text or image_url type."
            yield Refusal("reasoning_model", text, param, "invalid_value")


def _unsupported_parameter(param: str, advice: str = "") -> Refusal:
    message = f"Unsupported parameter: '{param}' is not supported with this model.{advice}"
    return Refusal("reasoning_model", message, param, "unsupported_parameter")


def _unsupported_value(param: str, value: str, advice: str = "") -> Refusal:
    message = f"Unsupported value: '{param}' does not support {value} with this model.{advice}"
    return Refusal("reasoning_model", message, param, "unsupported_value")
