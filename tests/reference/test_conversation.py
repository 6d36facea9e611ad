"""The tool loop, and the joining of a stream."""

import asyncio
from contextlib import aclosing

import openai
import pytest

from reference_impl import (
    Conversation,
    FunctionCallMiddleware,
    InvalidMessageError,
    InvalidResponseError,
    Role,
    RoundLimitError,
    TextMessage,
    TextMessageUpdate,
    ToolCall,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
    join_updates,
)
from tests.reference.helpers import HI, Bank, ask, calling, calls, updates_of


def roles(body):
    return [message["role"] for message in body["messages"][1:]]


async def test_the_loop_sends_the_question_with_every_result_and_keeps_the_answer(host, stream):
    bank = Bank()
    model = host(calling("pay", {"amount": 1}), calling("pay", {"amount": 2}), "Both are paid.", "Welcome.")
    conversation = Conversation(model.agent(bank.middleware()))
    answer = await ask(conversation, stream, "Pay 1, then 2.")
    assert (answer.text, answer.finish_reason, bank.paid) == ("Both are paid.", "stop", [1, 2])
    await ask(conversation, stream, "Thanks.")
    assert roles(model.bodies[3]) == ["user", "assistant", "tool", "assistant", "tool", "assistant", "user"]
    assert model.bodies[3]["messages"][-2]["content"] == "Both are paid."


async def test_a_model_that_never_answers_is_an_error_and_can_be_asked_again(host, stream):
    model = host(*[calling("pay", {"amount": 1})] * 2, "Done.")
    conversation = Conversation(model.agent(Bank().middleware()), max_rounds=2)
    with pytest.raises(RoundLimitError, match="2 rounds"):
        await ask(conversation, stream, "Pay.")
    assert len(model.bodies) == 2
    assert (await ask(conversation, stream)).text == "Done."


async def test_a_failed_request_does_not_lose_the_tools_that_ran(host, stream):
    bank = Bank()
    model = host(calling("pay", {"amount": 1}), {"error": {"status": 500}}, "Paid.")
    conversation = Conversation(model.agent(bank.middleware()))
    with pytest.raises(openai.InternalServerError):
        await ask(conversation, stream, "Pay.")
    assert (await ask(conversation, stream)).text == "Paid."
    assert (bank.paid, model.bodies[2]) == ([1], model.bodies[1])


async def test_the_model_learns_what_ran_before_a_tool_failed(host, stream):
    bank = Bank()
    model = host(calls(pay=[1, -1, 3]), "Only the first is paid.")
    conversation = Conversation(model.agent(bank.middleware()))
    with pytest.raises(ValueError, match="negative"):
        await ask(conversation, stream, "Pay.")
    await ask(conversation, stream, "What happened?")
    results = [message["content"] for message in model.bodies[1]["messages"] if message["role"] == "tool"]
    assert results == ["paid 1", *["Error: this call did not finish."] * 2]
    assert bank.paid == [1]


async def test_calls_in_the_given_history_are_answered_once_even_when_one_fails(host, stream):
    model = host("Only the first is paid.")
    pending = ToolCallMessage([ToolCall("pay", '{"amount": 1}', "a"), ToolCall("pay", '{"amount": -1}', "b")])
    conversation = Conversation(model.agent(Bank().middleware()), [HI, pending])
    with pytest.raises(ValueError, match="negative"):
        await ask(conversation, stream)
    await ask(conversation, stream)
    assert roles(model.bodies[0]) == ["user", "assistant", "tool", "tool"]


async def test_a_cancelled_round_keeps_what_ran(host, stream):
    started = asyncio.Event()

    async def wait(arguments):
        started.set()
        await asyncio.Event().wait()

    functions = FunctionCallMiddleware(function_map={"pay": lambda _: "paid", "wait": wait})
    conversation = Conversation(host(calls(pay=[1], wait=[1])).agent(functions))
    task = asyncio.create_task(ask(conversation, stream, "Pay."))
    await started.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert conversation.history[-1].result.tool_calls[0].result == "paid"


async def test_a_caller_who_stops_reading_at_the_results_keeps_them(host):
    conversation = Conversation(host(calls(pay=[1])).agent(Bank().middleware()))
    async with aclosing(conversation.ask_streaming("Pay.")) as updates:
        aggregate = await anext(updates)
    assert isinstance(aggregate, ToolCallAggregateMessage)
    assert conversation.history[1:] == [aggregate]


async def test_calls_that_nothing_runs_are_the_callers_to_answer(host, stream):
    conversation = Conversation(host(calling("ask_user", {}), "Noted.").agent(Bank().middleware()))
    (call,) = (await ask(conversation, stream, "Hi")).tool_calls
    result = ToolCallResultMessage([ToolCall(call.name, call.arguments, call.id, "Yes.")])
    assert (await ask(conversation, stream, result)).text == "Noted."


@pytest.mark.parametrize("functions", [False, True])
@pytest.mark.parametrize(
    "reply", [{"content": "Hello there."}, {"content": ""}, calls(pay=[1]) | {"content": "Ok."}]
)
async def test_a_joined_stream_is_the_plain_reply(host, reply, functions):
    reply = reply | {"usage": {"prompt_tokens": 1, "completion_tokens": 2}}
    agent = host(reply, reply).agent(*[Bank().middleware()] * functions)
    assert join_updates(await updates_of(agent)) == await agent.send(HI)


def test_an_empty_stream_is_no_reply():
    with pytest.raises(InvalidResponseError):
        join_updates([])


@pytest.mark.parametrize("kept", [slice(-1, None), slice(None)], ids=["last", "all"])
async def test_a_text_streams_last_item_stands_for_the_answer(host, kept):
    model = host("Hello there, Ann.", "Bye.")
    agent = model.agent()
    await agent.send("Bye.", [HI, *(await updates_of(agent))[kept]])
    assert [message["content"] for message in model.bodies[1]["messages"][1:]] == [
        "hi",
        "Hello there, Ann.",
        "Bye.",
    ]


async def test_a_piece_without_its_whole_is_never_dropped_in_silence(host):
    history = [HI, TextMessageUpdate(Role.ASSISTANT, "Hel", "assistant")]
    with pytest.raises(InvalidMessageError, match="join_updates"):
        await host().agent().send(TextMessage(Role.USER, "Go on."), history)
