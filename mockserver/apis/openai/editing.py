"""What the editors of OpenAI's two APIs share: the rules for tools, and the errors."""

from abc import abstractmethod
from typing import get_args

from mockserver.apis.openai.errors import ApiError, scripted_error
from mockserver.apis.openai.hosts import DIALECTS, Dialect
from mockserver.apis.openai.refusals import CheckName
from mockserver.core.editing import Editor
from mockserver.core.refusals import Policy
from mockserver.core.reply import Error

UNCHECKED = Policy("openai", frozenset(get_args(CheckName)))


class OpenAIEditor(Editor):
    @property
    def dialect(self) -> Dialect:
        """An app that is written for one host may rely on the form of that host's errors."""
        return DIALECTS.get(self.host or "", DIALECTS["openai"])

    @property
    def may_invent_tools(self) -> bool:
        limited = any(self.asked.get(key) not in (None, "auto") for key in ("tool_choice", "function_call"))
        return not limited and not any(map(self.is_strict, self.options.tool_names))

    def error_body(self, status: int) -> bytes:
        return self.error(status).body(self.dialect)

    def error(self, status: int) -> ApiError:
        if status == 400:
            return self.too_long()
        # The usual message names a time to wait, which would contradict the header.
        message = "Rate limit reached for requests. Please try again later." if status == 429 else None
        return scripted_error(Error(status, message), self.dialect, self.options.model)

    @abstractmethod
    def too_long(self) -> ApiError: ...
