"""Cancelled, abandoned and overlapping calls."""

import asyncio
import io

import openai
import pytest

from reference_impl import (
    FunctionCallMiddleware,
    GenerateReplyOptions,
    PrintMessageMiddleware,
    Role,
    TextMessage,
)
from tests.reference.helpers import HI, SLOW, TLS, calling, eventually, reply_of, updates_of


def stacked(model):
    return model.agent(
        FunctionCallMiddleware(function_map={"echo": str}), PrintMessageMiddleware(io.StringIO())
    )


async def test_closing_a_stream_closes_its_response_at_once(host):
    model = host(SLOW)
    updates = stacked(model).generate_streaming_reply([HI])
    await anext(updates)
    assert not model.responses[0].is_closed
    await updates.aclose()
    assert model.responses[0].is_closed


async def test_a_stream_that_is_simply_dropped_closes_its_response(host):
    model = host(SLOW)
    async for _ in stacked(model).generate_streaming_reply([HI]):
        break
    await eventually(lambda: model.responses[0].is_closed)


async def test_cancelling_closes_the_response_and_leaves_the_agent_usable(host):
    model = host(SLOW, "again")
    agent = stacked(model)
    task = asyncio.create_task(updates_of(agent))
    await eventually(lambda: model.responses)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert model.responses[0].is_closed
    assert (await agent.send("hi")).text == "again"


async def test_a_stalled_stream_is_the_sdks_timeout(host):
    model = host({"content": "a b c", "stream": {"chunk_delay": 30}})
    model.client = model.client.with_options(timeout=0.3)
    with pytest.raises(openai.APITimeoutError):
        await updates_of(model.agent())


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        ({"content": "a b c d", "fault": {"disconnect_after": 2}}, openai.APIConnectionError),
        ({"content": "a b c", "stream": {"chunk_delay": 30}}, openai.APITimeoutError),
    ],
)
async def test_an_httpx_client_fails_with_the_sdks_errors_too(host, reply, error):
    httpx = pytest.importorskip("httpx")
    model = host(reply)
    async with httpx.AsyncClient(verify=TLS) as http:
        model.client = model.client.with_options(http_client=http, timeout=httpx.Timeout(5, read=0.5))
        with pytest.raises(error):
            await updates_of(model.agent())


async def test_streams_reuse_one_connection(host):
    model = host("one", "two")
    await updates_of(model.agent())
    await updates_of(model.agent())
    first, second = (response.extensions["network_stream"] for response in model.responses)
    assert first is second


async def test_overlapping_calls_on_one_agent_stay_apart(host, stream):
    shape = {"piece_size": 2, "chunk_delay": 0.002}
    rules = [
        {"when": {"user": f"q{n}"}, "reply": calling("echo", f'{{"n": {n}}}', stream=shape)}
        for n in range(20)
    ]
    model = host(rules=rules)
    agent = stacked(model)
    replies = await asyncio.gather(
        *(
            reply_of(agent, stream, [TextMessage(Role.USER, f"q{n}")], GenerateReplyOptions(stop=[f"s{n}"]))
            for n in range(20)
        )
    )
    assert [reply.text for reply in replies] == [f'{{"n": {n}}}' for n in range(20)]
    assert {body["messages"][1]["content"]: body["stop"] for body in model.bodies} == {
        f"q{n}": [f"s{n}"] for n in range(20)
    }
