"""A request for embeddings, and what OpenAI refuses in one."""

from collections.abc import Iterator
from typing import Literal, cast

from msgspec import Struct

from mockserver import limits
from mockserver.apis import parsing
from mockserver.apis.api import Context
from mockserver.apis.openai.checks import access, shape
from mockserver.apis.openai.hosts import dialect_of
from mockserver.apis.openai.models import SNAPSHOTS
from mockserver.core.exchange import Request
from mockserver.core.refusals import Refusal

Input = str | list[int]

_FIXED_SIZE = "text-embedding-ada-002"
_SIZES = {_FIXED_SIZE: 1536, "text-embedding-3-small": 1536, "text-embedding-3-large": 3072}
_USUAL_SIZE = 1536
_MOST_INPUTS = 2048
_MOST_TOKENS_EACH = 8192
_MOST_TOKENS = 300_000
_BAD_INPUT = (
    "'$.input' is invalid. Please check the API reference: https://platform.openai.com/docs/api-reference."
)


class EmbeddingsRequest(Struct):
    input: str | list[str | int | list[int]]
    model: str | None = None
    dimensions: int | None = None
    encoding_format: Literal["float", "base64"] | None = None

    @property
    def is_batch(self) -> bool:
        """A list of numbers is one input, in tokens."""
        return isinstance(self.input, list) and {type(each) for each in self.input} != {int}

    @property
    def inputs(self) -> list[Input]:
        if not self.is_batch:
            return [cast(Input, self.input)]
        return [[each] if isinstance(each, int) else each for each in self.input]

    def size(self, pinned: int | None) -> int:
        """The length of each vector."""
        if self.dimensions and self.dimensions > 0:
            return self.dimensions
        return pinned or _SIZES.get((self.model or "").rpartition("/")[2], _USUAL_SIZE)


def parse(request: Request, context: Context) -> EmbeddingsRequest | Refusal:
    if len(request.raw) > limits.EMBEDDING_REQUEST_BYTES:
        limit = f"{limits.EMBEDDING_REQUEST_BYTES // limits.MB} MB"
        return Refusal(
            None, f"The body is past the mock's limit of {limit} for embeddings.", code="mock_limit"
        )
    asked = parsing.decode(request.raw, EmbeddingsRequest, context.policy, shape.WORDING)
    if isinstance(asked, Refusal):
        return asked
    deployment = access.deployment_in(request.path)
    # Beside a deployment, the body's name is only a hint, and often a client's default.
    asked.model = deployment if deployment in _SIZES else asked.model or deployment
    return context.policy.first(_refusals(asked, deployment, context)) or asked


def _refusals(asked: EmbeddingsRequest, deployment: str, context: Context) -> Iterator[Refusal]:
    model, served = deployment or asked.model or "", context.policy.models
    if not model:
        yield Refusal("types", "you must provide a model parameter")
    if served and model not in served:
        yield access.unknown_model(model)
    if asked.dimensions is not None and asked.dimensions < 1:
        yield Refusal("ranges", f"{asked.dimensions} is less than the minimum of 1 - 'dimensions'")
    if dialect_of(context).openai_models:  # other hosts have limits of their own
        yield from _of_model(model, asked.dimensions)
        yield from _of_input(asked)


def _of_model(model: str, dimensions: int | None) -> Iterator[Refusal]:
    if model in SNAPSHOTS:
        yield Refusal("model", "You are not allowed to generate embeddings from this model", status=403)
    if dimensions and model == _FIXED_SIZE:
        yield Refusal("ranges", "This model does not support specifying dimensions.")
    if dimensions and dimensions > (most := _SIZES.get(model, dimensions)):
        message = f"Invalid value for 'dimensions' = {dimensions}. Must be less than or equal to {most}."
        yield Refusal("ranges", message)


def _of_input(asked: EmbeddingsRequest) -> Iterator[Refusal]:
    inputs, is_batch = asked.inputs, asked.is_batch
    if is_batch and len({type(each) for each in asked.input}) > 1:
        yield Refusal("types", _BAD_INPUT)
    if not inputs:
        yield Refusal("empty_array", "Invalid 'input': input cannot be an empty array.")
    if len(inputs) > _MOST_INPUTS:
        yield Refusal("ranges", f"Invalid 'input': array length must be {_MOST_INPUTS} or less.")
    # A word is at least one token. An estimate could refuse what OpenAI accepts.
    counts = [len(each.split() if isinstance(each, str) else each) for each in inputs]
    for index, (each, count) in enumerate(zip(inputs, counts, strict=True)):
        if is_batch and each == "":
            yield Refusal("ranges", f"Invalid 'input[{index}]': input cannot be an empty string.")
        if count > _MOST_TOKENS_EACH:
            what = f"'input[{index}]': maximum input" if is_batch else "'input': maximum context"
            yield Refusal("ranges", f"Invalid {what} length is {_MOST_TOKENS_EACH} tokens.")
    if sum(counts) > _MOST_TOKENS:
        message = f"Requested {sum(counts)} tokens, max {_MOST_TOKENS} tokens per request"
        yield Refusal("ranges", message, code="max_tokens_per_request")
