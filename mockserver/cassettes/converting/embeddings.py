"""Recorded embeddings as a script's `embeddings` section."""

from typing import Any

from mockserver.apis.embeddings import EmbeddingsReader
from mockserver.cassettes.converting.dry_run import DryRun
from mockserver.cassettes.converting.replies import error_form, retry_headers
from mockserver.cassettes.interaction import Interaction
from mockserver.core.refusals import Refusal
from mockserver.documents import DocumentError
from mockserver.script.loading import load_reply

_TOKENS = (
    "it asks for the embeddings of token numbers, and a script pins only texts; "
    "LangChain sends text with check_embedding_ctx_length=False"
)


class Pins:
    def __init__(self) -> None:
        self.vectors: dict[str, tuple[float, ...]] = {}
        self.errors: list[dict[str, Any]] = []
        self._model: str | None = None

    def add(self, recorded: Interaction, reader: EmbeddingsReader, dry_run: DryRun) -> str | None:
        """Returns why the recording is left out, if it is."""
        asked = dry_run.read(recorded, reader.parse) if recorded.status == 200 else None
        if asked is None:
            return self._add_error(recorded, reader, dry_run)
        if isinstance(asked, Refusal):
            return f"its request cannot be read: {asked.message}"
        texts, vectors = (
            [each for each in asked.inputs if isinstance(each, str)],
            reader.vectors(recorded.body),
        )
        if len(texts) != len(asked.inputs):
            return _TOKENS
        if not vectors or len(vectors) != len(texts) or recorded.severed:
            return "its reply does not hold one vector for each input"
        size = len(next(iter(self.vectors.values()), vectors[0]))
        if any(len(vector) != size for vector in vectors) or (self.vectors and asked.model != self._model):
            return f"a script pins vectors of one model and length, and has those of {self._model} ({size})"
        self._model = asked.model
        for text, vector in zip(texts, vectors, strict=True):
            self.vectors.setdefault(text, tuple(vector))
        return None

    def section(self) -> dict[str, Any]:
        keys = {key: value for key, value in (("errors", self.errors), ("vectors", self.vectors)) if value}
        return {"embeddings": keys} if keys else {}

    def _add_error(self, recorded: Interaction, reader: EmbeddingsReader, dry_run: DryRun) -> str | None:
        if self.vectors:
            return "a script gives its errors for embeddings before any vector, and this one came after"
        error = error_form(recorded.status, reader.decode(recorded.body, streamed=False).error or {})
        error |= retry_headers(recorded)
        try:
            load_reply({"error": error})
        except DocumentError:
            return "its error is in a form that a script cannot give"
        if isinstance(asked := dry_run.read(recorded, reader.parse), Refusal):
            return f"its request cannot be read: {asked.message}"
        self.errors.append(error)
        return None
