"""One request through the SDK, which keeps its authentication, retries, timeouts and HTTP errors.

The body is already in wire form, so it goes to `client.post` and skips the SDK's walk over every parameter.
"""

import asyncio
import ssl
import sys
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Any, cast

from openai import (
    DEFAULT_CONNECTION_LIMITS,
    APIConnectionError,
    APIStatusError,
    APITimeoutError,
    AsyncOpenAI,
    RequestOptions,
)
from openai.types.chat import ChatCompletion, ChatCompletionChunk

from reference_impl.core.errors import IncompleteStreamError, InvalidResponseError
from reference_impl.core.json_text import is_whole_json
from reference_impl.openai_chat.advice import add_advice
from reference_impl.openai_chat.decoding import decode, host_error
from reference_impl.openai_chat.request import Json
from reference_impl.openai_chat.sse import Event, EventDecoder


def _library_of(value: object) -> Any:
    """httpx or httpx2. openai 1 and 2 bring the first, and openai 3 the second."""
    return sys.modules[type(value).__module__.partition(".")[0]]


if TYPE_CHECKING:
    from httpx2 import Response
else:
    Response = _library_of(DEFAULT_CONNECTION_LIMITS).Response

_DONE = b"[DONE]"
_DRAIN_SECONDS = 0.25
# As in the SDK's own `create`: the API key, and never the admin key in its place.
_AUTH = cast(RequestOptions, {"security": {"bearer_auth": True}})
_ADVICE = {
    "temperature": "pass temperature=None",
    "max_completion_tokens": 'pass max_tokens=None, or options={"max_tokens": 1024} for the older name',
    "stream_options": 'pass options={"stream_options": None}',
}


async def complete(client: AsyncOpenAI, body: Json) -> ChatCompletion:
    response = await _post(client, body, stream=False)
    return decode(response.content, ChatCompletion)


async def stream_chunks(client: AsyncOpenAI, body: Json) -> AsyncGenerator[ChatCompletionChunk, None]:
    """The chunks of a streamed reply. However the generator ends, the HTTP response is closed."""
    finished = False
    response = await _post(client, body, stream=True)
    async with aclosing(response), aclosing(_events(response)) as events:
        async for event in events:
            if event.data == _DONE:
                await _drain(events)
                return
            if event.name == b"error":
                raise host_error(event.data)
            if event.name not in (b"", b"message") and not event.data.startswith(b"{"):
                continue  # a gateway's keep-alive
            chunk = decode(event.data, ChatCompletionChunk)
            finished = _is_finished(chunk, finished)
            yield chunk
    if not finished:
        raise IncompleteStreamError("The stream ended with neither a finish reason nor [DONE].")


def _is_finished(chunk: ChatCompletionChunk, finished: bool) -> bool:
    """Some hosts give a finish reason too early. When the reply goes on, it needs another."""
    for choice in chunk.choices or ():
        goes_on = choice.delta is not None and (choice.delta.content or choice.delta.tool_calls)
        finished = bool(choice.finish_reason) or (finished and not goes_on)
    return finished


async def _post(client: AsyncOpenAI, body: Json, stream: bool) -> Response:
    try:
        return await client.post(
            "/chat/completions", body=body, cast_to=Response, options=_AUTH, stream=stream
        )
    except APIStatusError as error:
        add_advice(error, {name: remedy for name, remedy in _ADVICE.items() if name in body})
        raise


async def _events(response: Response) -> AsyncGenerator[Event, None]:
    decoder = EventDecoder()
    # The SDK may take a client of either library. Their errors have the same names, but are other classes.
    http = _library_of(response)
    try:
        await _refuse_plain_body(response)
        async for read in response.aiter_bytes():
            for event in decoder.feed(read):
                yield event
    except http.TimeoutException as error:
        raise APITimeoutError(request=response.request) from error
    except (http.RequestError, ssl.SSLError) as error:
        raise APIConnectionError(request=response.request) from error
    for event in decoder.finish():
        if event.data == _DONE or is_whole_json(event.data):
            yield event


async def _refuse_plain_body(response: Response) -> None:
    if "json" in response.headers.get("content-type", "") and is_whole_json(await response.aread()):
        decode(response.content, ChatCompletion)  # raises the host's own error, if that is what it is
        raise InvalidResponseError("The host answered a streamed request without streaming.")


async def _drain(events: AsyncIterator[Event]) -> None:
    """Read to the end, so that the connection can be reused. The reply is whole, whatever happens here."""
    with suppress(asyncio.TimeoutError, APIConnectionError):
        await asyncio.wait_for(anext(events, None), _DRAIN_SECONDS)
