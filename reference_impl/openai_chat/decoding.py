"""Response bytes as the SDK's types."""

import json
from typing import Any, TypeVar

import msgspec
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic import ValidationError

from reference_impl.core.errors import InvalidResponseError

Response = TypeVar("Response", ChatCompletion, ChatCompletionChunk)

# Finish reasons that mean the host failed: gateways' and Mistral's, Z.ai's, DeepSeek's, vLLM's and Gemini's.
_FAILURES = frozenset(
    {"error", "network_error", "insufficient_system_resource", "abort", "malformed_function_call"}
)


# The least that a response from any host must satisfy for the connector to read it.
class _Function(msgspec.Struct):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class _Call(msgspec.Struct):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None


class _Part(msgspec.Struct):
    text: str | None = None
    refusal: str | None = None


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(msgspec.Struct):
    index: int | None = None
    finish_reason: str | None = None
    message: _Message | None = None
    delta: _Message | None = None


class _Readable(msgspec.Struct):
    choices: list[_Choice] | None = None
    usage: dict[str, Any] | None = None


def decode(body: bytes, response_type: type[Response]) -> Response:
    """A completion or chunk. An error in its place, which comes under status 200, is raised."""
    try:
        # Many times faster than the SDK's lenient construction, which only other hosts' dialects need.
        response = response_type.model_validate_json(body)
    except ValidationError:
        response = _leniently(_readable(body), response_type)
    if _reports_error(response):
        raise host_error(body)
    return response


def host_error(body: bytes) -> InvalidResponseError:
    return InvalidResponseError(f"The host sent an error in place of a reply: {_excerpt(body)}")


def _leniently(data: dict[str, Any], response_type: type[Response]) -> Response:
    try:
        return response_type.model_validate({"id": ""} | data)  # Gemini leaves it out of every chunk
    except ValidationError:
        return response_type.construct(**data)


def _readable(body: bytes) -> dict[str, Any]:
    try:
        data: dict[str, Any] = json.loads(body)
        msgspec.convert(data, _Readable)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InvalidResponseError(f"The response is malformed ({error}): {_excerpt(body)}") from error
    return data


def _reports_error(response: ChatCompletion | ChatCompletionChunk) -> bool:
    if (response.model_extra or {}).get("error") or str(response.object) == "error":
        return True
    for choice in response.choices or ():
        # OpenRouter can say `stop`, and give the provider's own reason only beside it.
        native = (choice.model_extra or {}).get("native_finish_reason")
        for reason in (choice.finish_reason, native):
            if reason and str(reason).lower() in _FAILURES:
                return True
    return False


def _excerpt(body: bytes) -> str:
    return repr(body[:1000].decode(errors="replace"))
