"""`POST /embeddings`. It needs no rule, and uses up none."""

from base64 import b64encode
from struct import pack, unpack

import msgspec

from mockserver import limits
from mockserver.apis.api import Context
from mockserver.apis.openai.embeddings.request import EmbeddingsRequest, Input, parse
from mockserver.apis.openai.embeddings.variations import VARIATIONS
from mockserver.apis.openai.errors import envelope, retry_headers, scripted_error
from mockserver.apis.openai.headers import fixed_headers, fresh_headers, whole_answer
from mockserver.apis.openai.hosts import dialect_of
from mockserver.core import tokens
from mockserver.core.change import HttpReply
from mockserver.core.errors import error_answer
from mockserver.core.exchange import Answer, Request
from mockserver.core.refusals import Refusal
from mockserver.core.reply import Embeddings, Error
from mockserver.core.templates import header_list

_SOURCE = "embeddings"
_SWITCHED_OFF = "This script says 'embeddings: false'. Remove that line to have the mock serve embeddings."
_TOKENS_MISS_PINS = (
    "The request for embeddings holds token numbers, so 'embeddings.vectors' was not used. "
    "LangChain sends text with check_embedding_ctx_length=False."
)


def serve(request: Request, context: Context) -> Answer | Refusal:
    if (script := context.embeddings) is None:
        return error_answer(envelope, 404, "mock_unknown_endpoint", _SWITCHED_OFF, "unmatched")
    asked = parse(request, context)
    if isinstance(asked, Refusal):
        return asked
    if context.embedding_errors:
        place, error = context.embedding_errors.pop(0)
        return _error(error, asked, context, place)
    if script.error is not None:
        return _error(script.error, asked, context, f"{_SOURCE}.error")
    return _vectors(asked, script, context)


def _error(scripted: int | Error, asked: EmbeddingsRequest, context: Context, source: str) -> Answer:
    error, dialect = Error(scripted) if isinstance(scripted, int) else scripted, dialect_of(context)
    worded = scripted_error(error, dialect, asked.model or "")
    fixed = fixed_headers(dialect, worded.kind(dialect), error.status) | retry_headers(error, dialect)
    headers = dict(fresh_headers(dialect, context.ids) + header_list({**fixed, **error.headers}))
    return Answer(error.status, list(headers.items()), [(0, worded.body(dialect))], source=source)


def _vectors(asked: EmbeddingsRequest, script: Embeddings, context: Context) -> Answer | Refusal:
    inputs, pins = asked.inputs, script.vectors
    pinned_size = len(next(iter(pins.values()))) if pins else None
    size = asked.size(pinned_size)
    if size * len(inputs) > limits.EMBEDDING_NUMBERS:
        message = f"The reply would be past the mock's limit of {limits.EMBEDDING_NUMBERS:,} numbers."
        return Refusal(None, message, code="mock_limit")
    if size != pinned_size and any(isinstance(each, str) and each in pins for each in inputs):
        message = f"The vectors of 'embeddings' have {pinned_size} numbers, and the request asks for {size}."
        return error_answer(envelope, 400, "mock_bad_reply", message, "unmatched", _SOURCE)
    as_base64 = asked.encoding_format == "base64"
    data = [
        {"object": "embedding", "index": index, "embedding": _encoded(each, pins, size, as_base64)}
        for index, each in enumerate(inputs)
    ]
    count = sum(tokens.in_text(len(each)) if isinstance(each, str) else len(each) for each in inputs)
    usage = {"prompt_tokens": count, "total_tokens": count}
    body = msgspec.json.encode({"object": "list", "data": data, "model": asked.model, "usage": usage})
    for name, each in VARIATIONS.items():
        if each.reframe and (name in script.variations or each.can_happen_on(context.policy.dialect)):
            body = each.reframe(HttpReply(200, [], body)).body
    if dialect_of(context).openai_models:
        body = msgspec.json.format(body, indent=2) + b"\n"
    answer = whole_answer(body, context, _SOURCE)
    if pins and not all(isinstance(each, str) for each in inputs):
        answer.warnings = (_TOKENS_MISS_PINS,)
    return answer


def _encoded(given: Input, pins: dict[str, list[float]], size: int, as_base64: bool) -> str | msgspec.Raw:
    from mockserver.apis.openai.embeddings.vectors import vector_of  # its patterns are slow to compile

    pinned = pins.get(given) if isinstance(given, str) else None
    float32 = f"<{size}f"
    packed = pack(float32, *(pinned or vector_of(given, size)))
    if as_base64:
        return b64encode(packed).decode()
    return msgspec.Raw(msgspec.json.encode(pinned or unpack(float32, packed)))
