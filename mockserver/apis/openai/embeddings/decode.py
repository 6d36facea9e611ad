"""A reply with embeddings, from any host, back to its vectors."""

from struct import unpack

import msgspec
from msgspec import Struct

from mockserver.core.reply import Float32

_BELOW_FLOAT32 = 1e-46


class _Embedding(Struct):
    embedding: list[Float32] | bytes  # float32 in base64
    index: int = 0  # Gemini leaves a zero out


class _Reply(Struct):
    data: list[_Embedding]


def decode(body: bytes) -> list[list[float]]:
    """The vectors in the order of their inputs, or none if the body is anything else."""
    try:
        data = sorted(msgspec.json.decode(body, type=_Reply).data, key=lambda each: each.index)
        vectors = msgspec.convert([_numbers(each.embedding) for each in data], list[list[Float32]])
    except (ValueError, RecursionError):
        return []
    return vectors if all(vectors) else []


def _numbers(embedding: list[float] | bytes) -> list[float]:
    if isinstance(embedding, list):
        return [0.0 if 0 < abs(number) < _BELOW_FLOAT32 else number for number in embedding]
    if len(embedding) % 4:
        raise ValueError("not a whole number of float32 values")
    # Nine digits tell any two float32 values apart.
    return [float(f"{number:.9g}") for number in unpack(f"<{len(embedding) // 4}f", embedding)]
