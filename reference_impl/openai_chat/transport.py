"""One request through the SDK, which keeps its authentication, retries, timeouts and HTTP errors.

The body is already in wire form, so it goes to `client.post` and skips the SDK's walk over every parameter.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import cast

import httpx2
from openai import APIConnectionError, APITimeoutError, AsyncOpenAI, RequestOptions
from openai.types.chat import ChatCompletion, ChatCompletionChunk

from reference_impl.core.errors import IncompleteStreamError, InvalidResponseError
from reference_impl.core.json_text import is_whole_json
from reference_impl.openai_chat.decoding import decode, host_error
from reference_impl.openai_chat.request import Json
from reference_impl.openai_chat.sse import Event, EventDecoder

_DONE = b"[DONE]"
_DRAIN_SECONDS = 0.25
# As in the SDK's own `create`: the API key, and never the admin key in its place.
_AUTH = cast(RequestOptions, {"security": {"bearer_auth": True}})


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
            finished = finished or any(choice.finish_reason for choice in chunk.choices or ())
            yield chunk
    if not finished:
        raise IncompleteStreamError("The stream ended with neither a finish reason nor [DONE].")


async def _post(client: AsyncOpenAI, body: Json, stream: bool) -> httpx2.Response:
    return await client.post(
        "/chat/completions", body=body, cast_to=httpx2.Response, options=_AUTH, stream=stream
    )


async def _events(response: httpx2.Response) -> AsyncGenerator[Event, None]:
    decoder = EventDecoder()
    try:
        await _refuse_plain_body(response)
        async for read in response.aiter_bytes():
            for event in decoder.feed(read):
                yield event
    except httpx2.TimeoutException as error:
        raise APITimeoutError(request=response.request) from error
    except httpx2.RequestError as error:
        raise APIConnectionError(request=response.request) from error
    for event in decoder.finish():
        if event.data == _DONE or is_whole_json(event.data):
            yield event


async def _refuse_plain_body(response: httpx2.Response) -> None:
    if "json" in response.headers.get("content-type", "") and is_whole_json(await response.aread()):
        decode(response.content, ChatCompletion)  # raises the host's own error, if that is what it is
        raise InvalidResponseError("The host answered a streamed request without streaming.")


async def _drain(events: AsyncIterator[Event]) -> None:
    """Read to the end, so that the connection can be reused. The reply is whole, whatever happens here."""
    with suppress(asyncio.TimeoutError, APIConnectionError):
        await asyncio.wait_for(anext(events, None), _DRAIN_SECONDS)
