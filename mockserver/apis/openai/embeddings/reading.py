"""An exchange for embeddings, as it is shown to people: the inputs, and how many vectors came back."""

from typing import Any

import msgspec

from mockserver.apis.api import Context
from mockserver.apis.embeddings import EmbeddingsPrompt, EmbeddingsReader
from mockserver.apis.openai.embeddings.decode import decode
from mockserver.apis.openai.embeddings.request import parse
from mockserver.apis.openai.embeddings.variations import VARIATIONS
from mockserver.apis.reading import as_text, field_of
from mockserver.core.draft import Decoded, Json, TokenCounts
from mockserver.core.exchange import Request
from mockserver.core.refusals import Refusal
from mockserver.core.transcript import Turn


class _Reply(msgspec.Struct):
    data: list[msgspec.Raw] = []  # a batch can hold millions of numbers, so only one vector is read
    model: str | None = None
    usage: Json | None = None
    error: Json | str | None = None


class _Embeddings(EmbeddingsReader):
    changes = VARIATIONS

    def parse(self, request: Request, context: Context) -> EmbeddingsPrompt | Refusal:
        return parse(request, context)

    def vectors(self, body: bytes) -> list[list[float]]:
        return decode(body)

    def decode(self, body: bytes, streamed: bool) -> Decoded:
        try:
            reply = msgspec.json.decode(body, type=_Reply)
        except (ValueError, RecursionError):
            return Decoded(lossy=True)
        first = decode(msgspec.json.encode({"data": reply.data[:1]}))
        return Decoded(
            model=reply.model,
            usage=TokenCounts(field_of(reply.usage, "prompt_tokens", int) or 0) if reply.usage else None,
            error={"message": reply.error} if isinstance(reply.error, str) else reply.error,
            vectors=(len(reply.data), len(first[0])) if first else None,
        )

    def transcript(self, body: Any) -> list[Turn]:
        given = body.get("input") if isinstance(body, dict) else None
        if isinstance(given, list) and not all(isinstance(each, int) for each in given):
            return [_turn(f"input[{index}]", each) for index, each in enumerate(given)]
        return [] if given is None else [_turn("input", given)]


def _turn(path: str, given: Any) -> Turn:
    return Turn("tokens" if isinstance(given, list) else "input", as_text(given), path)


EMBEDDINGS = _Embeddings()
