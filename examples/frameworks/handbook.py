"""What the agents share: the documents that they search, and the shape of their answer."""

from collections.abc import Sequence

from pydantic import BaseModel

DOCUMENTS = ["Parcels ship on Mondays.", "Refunds take five days.", "The shop closes at six."]


class Answer(BaseModel):
    text: str
    days: int


def nearest(vectors: Sequence[Sequence[float]]) -> str:
    """The document nearest to the query, given the query's vector and then one for each document."""
    query, *documents = vectors
    scores = [sum(a * b for a, b in zip(query, vector, strict=True)) for vector in documents]
    return DOCUMENTS[scores.index(max(scores))]
