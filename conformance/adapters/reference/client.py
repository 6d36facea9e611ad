"""The SDK client for a job, and the protocol's name for what a call raised."""

from functools import cache

from openai import APIConnectionError, APIStatusError, AsyncOpenAI

from conformance.adapters.blame import with_blame
from conformance.adapters.catalogue import ToolError
from conformance.protocol.wire import Error, Job
from reference_impl import AgentError, InvalidArgumentsError


@cache
def shared_client() -> AsyncOpenAI:
    """One for the process: making its TLS context takes longer than a whole case."""
    return AsyncOpenAI(api_key="unset")


def client_for(job: Job, max_retries: int = 0) -> AsyncOpenAI:
    return shared_client().with_options(base_url=job.base_url, api_key=job.api_key, max_retries=max_retries)


def error_of(error: Exception) -> Error:
    message = f"{type(error).__name__}: {error}"
    match error:
        case InvalidArgumentsError():
            return Error(kind=error.kind, message=message, parameter=error.parameter)
        case AgentError():
            return Error(kind=error.kind, message=message)
        case ToolError():
            return Error(kind="tool_error", message=message)
        case APIStatusError():
            return Error(kind="http_error", message=message, status=error.status_code)
        case APIConnectionError():
            return Error(kind="connection_error", message=message)
    return with_blame(Error(kind="other", message=message), error)
