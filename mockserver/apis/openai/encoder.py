"""What the encoders of Chat Completions and Responses share."""

from mockserver.apis.api import Encoder
from mockserver.apis.openai.errors import ApiError, retry_headers, scripted_error
from mockserver.apis.openai.headers import fixed_headers
from mockserver.apis.openai.hosts import DIALECTS
from mockserver.core.prompt import Options
from mockserver.core.reply import Error


class OpenAIOptions(Options, frozen=True, kw_only=True):
    obfuscate: bool
    asked_tier: str | None

    @property
    def service_tier(self) -> str:
        """The tier that a reply names."""
        return {"priority": "priority", "fast": "priority", "flex": "flex"}.get(
            self.asked_tier or "", "default"
        )


def single_call(parallel_tool_calls: bool | None) -> str | None:
    return "parallel_tool_calls: false" if parallel_tool_calls is False else None


class OpenAIEncoder(Encoder):
    def __init__(self, dialect: str, model: str) -> None:
        self._dialect = DIALECTS[dialect]
        self._model_name = model
        self.sends_length = self._dialect.headers == "azure"

    def headers(self, streamed: bool, error: Error | None) -> dict[str, object]:
        dialect = self._dialect
        if error is None:
            return fixed_headers(dialect, "stream" if streamed else "json")
        kind = "stream" if streamed else self._worded(error).kind(dialect)
        return fixed_headers(dialect, kind, error.status) | retry_headers(error, dialect)

    def error_body(self, error: Error) -> bytes:
        return self._worded(error).body(self._dialect)

    def _worded(self, error: Error) -> ApiError:
        return scripted_error(error, self._dialect, self._model_name)
