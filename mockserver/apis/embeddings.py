"""What the converter and the sweep need of an API for embeddings."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Protocol

from mockserver.apis.api import Context
from mockserver.apis.reading import Reader
from mockserver.core.change import Variation
from mockserver.core.exchange import Request
from mockserver.core.refusals import Refusal


class EmbeddingsPrompt(Protocol):
    @property
    def model(self) -> str | None: ...

    @property
    def inputs(self) -> Sequence[str | list[int]]: ...


class EmbeddingsReader(Reader):
    name = "embeddings"
    title = "embeddings"
    changes: Mapping[str, Variation]  # Each has `reframe`, and takes the whole reply.

    @abstractmethod
    def parse(self, request: Request, context: Context) -> EmbeddingsPrompt | Refusal: ...

    @abstractmethod
    def vectors(self, body: bytes) -> list[list[float]]:
        """A reply's vectors in the order of their inputs, or none if the body is anything else."""
