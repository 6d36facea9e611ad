"""A reply with several calls: checked first, run in order, across stacked middleware."""

from dataclasses import dataclass

import pytest

from reference_impl import (
    Agent,
    FunctionCallMiddleware,
    FunctionContract,
    InvalidArgumentsError,
    ToolCall,
    ToolCallMessage,
    calls_so_far,
    tool,
)
from tests.reference.helpers import Bank, Scripted, calls, reply_of


def results(message):
    return [call.result for call in getattr(message, "result", message).tool_calls]


def refunds(log, **settings):
    @tool
    def refund(amount: int) -> str:
        log.append(-amount)
        return f"refunded {amount}"

    return FunctionCallMiddleware.from_tools(refund, **settings)


async def test_no_tool_runs_when_a_later_call_has_a_bad_argument(host, stream):
    bank = Bank()
    with pytest.raises(InvalidArgumentsError) as raised:
        await reply_of(host(calls(pay=[1, "two"])).agent(bank.middleware()), stream)
    assert bank.paid == []
    assert results(calls_so_far(raised.value)) == [None, None]


async def test_a_tools_error_carries_the_results_and_sending_them_back_runs_only_the_rest(host, stream):
    attempts = []

    def flaky(arguments):
        attempts.append(arguments)
        if len(attempts) == 2:
            raise ConnectionError
        return len(attempts)

    agent = host(calls(pay=[1, 2, 3])).agent(FunctionCallMiddleware(function_map={"pay": flaky}))
    with pytest.raises(ConnectionError) as raised:
        await reply_of(agent, stream)
    so_far = calls_so_far(raised.value)
    assert results(so_far) == ["1", None, None]
    assert results(await reply_of(agent, stream, [so_far])) == ["1", "3", "4"]


async def test_even_a_frozen_exception_carries_them():
    @dataclass(frozen=True)
    class DeclinedError(Exception):
        pass

    def decline(arguments):
        raise DeclinedError

    agent = Scripted().register_middleware(FunctionCallMiddleware(function_map={"f": decline}))
    with pytest.raises(DeclinedError) as raised:
        await agent.send(ToolCallMessage([ToolCall("f", "{}")]))
    assert results(calls_so_far(raised.value)) == [None]
    assert calls_so_far(ValueError()) is None


async def test_failures_can_be_told_to_the_model(host, stream):
    bank = Bank()
    model = host(calls(pay=[1, "two", -3, 4]), "Two are paid.")
    agent = model.agent(bank.middleware(report_errors=True))
    aggregate = await reply_of(agent, stream)
    first, mistyped, failed, last = results(aggregate)
    assert (first, failed, last, bank.paid) == ("paid 1", "Error: ValueError: negative", "paid 4", [1, 4])
    assert mistyped.startswith("Error: InvalidArgumentsError: The argument 'amount' of pay is invalid")
    assert (await reply_of(agent, stream, [aggregate])).text == "Two are paid."


async def test_so_can_an_unknown_name_but_not_one_that_is_offered_for_the_caller_to_run(host, stream):
    middleware = FunctionCallMiddleware([FunctionContract("by_hand")], {"pay": str}, report_errors=True)
    agent = host(calls(steal=[1]), calls(by_hand=[1])).agent(middleware)
    assert (await reply_of(agent, stream)).text.startswith("Function steal is not available.")
    assert isinstance(await reply_of(agent, stream), ToolCallMessage)


@pytest.mark.parametrize("flipped", [False, True])
async def test_stacked_middleware_runs_every_call_in_order(host, stream, flipped):
    bank = Bank()
    layers = [bank.middleware(), FunctionCallMiddleware([FunctionContract("idle")]), refunds(bank.paid)]
    reply = calls(pay=[1], refund=[2], steal=[3])
    aggregate = await reply_of(host(reply).agent(*(layers[::-1] if flipped else layers)), stream)
    paid, refunded, unknown = results(aggregate)
    assert (paid, refunded, bank.paid) == ("paid 1", "refunded 2", [1, -2])
    assert set(unknown.rpartition(": ")[2].split(", ")) == {"pay", "refund"}


async def test_stacked_middleware_checks_every_call_before_any_runs(host, stream):
    bank = Bank()
    with pytest.raises(InvalidArgumentsError):
        await reply_of(
            host(calls(pay=[1], refund=["two"])).agent(bank.middleware(), refunds(bank.paid)), stream
        )
    assert bank.paid == []


async def test_each_stacked_middleware_keeps_its_own_way_with_errors(host):
    bank = Bank()
    model = host(calls(pay=[1], refund=["two"]), calls(pay=["one"], refund=[2]))
    agent = model.agent(bank.middleware(), refunds(bank.paid, report_errors=True))
    assert results(await agent.send("hi"))[0] == "paid 1"
    with pytest.raises(InvalidArgumentsError):
        await agent.send("hi")


async def test_the_short_circuit_reaches_inner_middleware(host, stream):
    bank = Bank()
    pending = ToolCallMessage([ToolCall("pay", '{"amount": 1}'), ToolCall("refund", '{"amount": 2}')])
    reply = await reply_of(host().agent(bank.middleware(), refunds(bank.paid)), stream, [pending])
    assert results(reply) == ["paid 1", "refunded 2"]


async def test_middleware_in_between_can_still_stop_an_outer_tool(host):
    async def forbid(messages, options, agent):
        reply = await agent.generate_reply(messages, options)
        if isinstance(reply, ToolCallMessage):
            raise PermissionError
        return reply

    bank = Bank()
    with pytest.raises(PermissionError):
        await host(calls(pay=[1], refund=[2])).agent(bank.middleware(), forbid, refunds(bank.paid)).send("hi")
    assert bank.paid == []


async def test_stacking_works_through_an_agent_of_your_own(host):
    bank = Bank()
    inner = host(calls(pay=[1], refund=[2])).agent(bank.middleware())

    class Wrapper(Agent):
        async def generate_reply(self, messages, options=None):
            return await inner.generate_reply(messages, options)

    await Wrapper("assistant").register_middleware(refunds(bank.paid)).send("hi")
    assert bank.paid == [1, -2]
