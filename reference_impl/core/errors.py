"""What the library raises. A tool's own exception and the SDK's HTTP errors are never wrapped."""

from typing import ClassVar, Literal

ErrorKind = Literal[
    "invalid_message",
    "invalid_schema",
    "invalid_contract",
    "invalid_configuration",
    "invalid_arguments",
    "invalid_response",
    "incomplete_stream",
    "content_filtered",
    "multiple_choices",
]


class AgentError(Exception):
    """The base of every error of this library. `kind` is stable; the wording is not."""

    kind: ClassVar[ErrorKind]


class InvalidMessageError(AgentError):
    """A message, role, item or sender's name that the agent cannot pass to its model."""

    kind = "invalid_message"


class InvalidSchemaError(AgentError):
    """An output schema without a title, or one that cannot be sent."""

    kind = "invalid_schema"


class InvalidContractError(AgentError):
    """A function parameter without a name or a usable type."""

    kind = "invalid_contract"


class InvalidConfigurationError(AgentError):
    """An agent, middleware or group chat that was set up wrongly."""

    kind = "invalid_configuration"


class InvalidArgumentsError(AgentError):
    """A tool call whose arguments are broken, missing or mistyped. The function did not run."""

    kind = "invalid_arguments"

    def __init__(self, message: str, function: str | None = None, parameter: str | None = None) -> None:
        super().__init__(message)
        self.function = function
        self.parameter = parameter


class InvalidResponseError(AgentError):
    """A response that holds no reply: null content, no choices, an error event or malformed JSON."""

    kind = "invalid_response"


class RefusalError(InvalidResponseError):
    """The model declined to answer. `refusal` is what it said instead."""

    def __init__(self, refusal: str) -> None:
        super().__init__(refusal)
        self.refusal = refusal

    def __str__(self) -> str:
        return f"The model refused: {self.refusal}"


class RoundLimitError(InvalidResponseError):
    """The model was still calling tools after `max_rounds` requests."""

    def __init__(self, max_rounds: int) -> None:
        super().__init__(max_rounds)
        self.max_rounds = max_rounds

    def __str__(self) -> str:
        return f"The model gave no answer in {self.max_rounds} rounds. Ask again, or raise max_rounds."


class IncompleteStreamError(AgentError):
    """A stream that ended with neither a finish reason nor `[DONE]`."""

    kind = "incomplete_stream"


class ContentFilteredError(AgentError):
    """The host's content filter stopped the reply."""

    kind = "content_filtered"

    def __init__(self, message: str = "The host's content filter stopped the reply.") -> None:
        super().__init__(message)


class MultipleChoicesError(AgentError):
    """The model gave several choices, and an agent has one reply."""

    kind = "multiple_choices"

    def __init__(self, message: str = "The model gave several choices; an agent takes one.") -> None:
        super().__init__(message)
