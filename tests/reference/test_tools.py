"""The decorator, contracts and FunctionCallMiddleware."""

import datetime
import json
from enum import Enum
from typing import Annotated, Literal

import jsonschema
import pytest
from pydantic import BaseModel, Field

from reference_impl import (
    FunctionCallMiddleware,
    FunctionContract,
    FunctionParameterContract,
    IncompleteStreamError,
    InvalidArgumentsError,
    InvalidConfigurationError,
    InvalidContractError,
    Role,
    TextMessageUpdate,
    ToolCall,
    ToolCallMessage,
    ToolCallMessageUpdate,
    tool,
)
from tests.reference.helpers import BASKETS, NULLABLE, Scripted, calling, reply_of, updates_of


class Unit(Enum):
    C = "celsius"
    F = "fahrenheit"


class Tree(BaseModel):
    title: str
    children: list["Tree"] = []


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"]


@tool
def forecast(
    city: Annotated[str, "Where."], unit: Unit, days: int = Field(3, gt=0), note: str | None = None
) -> list[object]:
    """Get a forecast.

    Args:
        unit: The scale.
        days: How far ahead.
    """
    return [city, unit.name, days, note]


def test_a_contract_comes_from_the_signature_and_docstring():
    contract = forecast.contract
    assert (contract.name, contract.description, contract.return_type) == (
        "forecast",
        "Get a forecast.",
        list[object],
    )
    assert contract.parameters_schema == {
        "type": "object",
        "properties": {
            "city": {"type": "string", "description": "Where."},
            "unit": {"type": "string", "enum": ["celsius", "fahrenheit"], "description": "The scale."},
            "days": {"type": "integer", "exclusiveMinimum": 0, "default": 3, "description": "How far ahead."},
            "note": {"type": "string"},
        },
        "required": ["city", "unit"],
    }


async def test_the_wrapper_decodes_and_the_function_stays_callable():
    assert await forecast.wrapper('{"city": "Oslo", "unit": "celsius", "x": 1}') == '["Oslo", "C", 3, null]'
    assert forecast("Oslo", Unit.F, 1) == ["Oslo", "F", 1, None]


@pytest.mark.parametrize(
    ("arguments", "parameter"),
    [
        ('{"unit": "celsius"}', "city"),
        ('{"city": null, "unit": "celsius"}', "city"),
        ('{"city": "a", "unit": "kelvin"}', "unit"),
        ('{"city": "a", "unit": "celsius", "days": "2"}', "days"),
        ('{"city": "a", "unit": "celsius", "days": true}', "days"),
        ('{"city": "a", "unit": "celsius", "days": 0}', "days"),
        ('{"city": "a", "days": NaN}', None),
        ('{"city": "Par', None),
        ("[]", None),
        pytest.param("[" * 100_000, None, id="deep"),
    ],
)
async def test_bad_arguments_name_their_parameter(arguments, parameter):
    with pytest.raises(InvalidArgumentsError) as raised:
        await forecast.wrapper(arguments)
    assert (raised.value.function, raised.value.parameter) == ("forecast", parameter)


@pytest.mark.parametrize("function", BASKETS)
async def test_a_default_is_optional_and_no_two_calls_share_it(function):
    made = tool(function)
    assert made.contract.parameters_schema["required"] == []
    assert [await made.wrapper("{}") for _ in range(2)] == ["1", "1"]


async def test_a_default_factory_runs_once_for_each_call():
    numbers = iter(range(9))

    @tool
    def ticket(number: int = Field(default_factory=lambda: next(numbers))) -> int:
        return number

    agent = Scripted().register_middleware(FunctionCallMiddleware.from_tools(ticket))
    assert (await agent.send(ToolCallMessage([ToolCall("ticket", "{}")] * 2))).text == "0\n1"


@pytest.mark.parametrize("default", [None, Field(None)])
@pytest.mark.parametrize("annotation", NULLABLE)
def test_a_default_of_none_allows_null_without_offering_it(annotation, default):
    @tool
    def function(value: annotation = default): ...

    assert function.contract.decode_arguments('{"value": null}') == {"value": None}
    assert '"null"' not in json.dumps(function.contract.parameters_schema)
    with pytest.raises(InvalidArgumentsError):
        function.contract.decode_arguments('{"value": 1.5}')


async def test_an_async_method_with_a_name_of_its_own():
    class Diary:
        def __init__(self, days):
            self.days = days

        @tool(name="Later", description="Add days.")
        async def later(self, day: datetime.date) -> datetime.date:
            return day + datetime.timedelta(self.days)

    one, two = Diary(1).later, Diary(2).later
    assert (one.contract.name, [p.name for p in one.contract.parameters]) == ("Later", ["day"])
    assert [await each.wrapper('{"day": "2024-02-28"}') for each in (one, two)] == [
        "2024-02-29",
        "2024-03-01",
    ]


def test_recursive_and_tagged_types_give_a_schema_that_works():
    @tool
    def plant(tree: Tree, pet: Annotated[Cat | Dog, Field(discriminator="kind")]) -> None: ...

    validator = jsonschema.Draft202012Validator(plant.contract.parameters_schema)
    pet = {"kind": "dog"}
    assert validator.is_valid({"tree": {"title": "a", "children": [{"title": "b"}]}, "pet": pet})
    assert not validator.is_valid({"tree": {"title": "a", "children": [{"title": 1}]}, "pet": pet})
    assert not validator.is_valid({"tree": {"title": "a"}, "pet": {"kind": "fish"}})


def test_a_json_schema_serves_as_a_type():
    contract = FunctionContract(
        "f", parameters=[FunctionParameterContract("n", {"type": "integer", "maximum": 3})]
    )
    assert contract.parameters_schema["properties"] == {"n": {"type": "integer", "maximum": 3}}
    assert contract.decode_arguments('{"n": 3}') == {"n": 3}
    with pytest.raises(InvalidArgumentsError, match="maximum"):
        contract.decode_arguments('{"n": 4}')


@pytest.mark.parametrize(("name", "type"), [("", int), ("x", None), ("x", Scripted)])
def test_a_parameter_needs_a_name_and_a_type_with_a_json_form(name, type):
    with pytest.raises(InvalidContractError):
        _ = FunctionContract("f", parameters=[FunctionParameterContract(name, type)]).parameters_schema


def test_the_decorator_refuses_an_unannotated_parameter():
    with pytest.raises(InvalidContractError, match="'city'"):
        tool(lambda city: city, name="f")


def test_two_tools_cannot_share_a_name():
    with pytest.raises(InvalidConfigurationError):
        FunctionCallMiddleware.from_tools(forecast, forecast)


WHOLE = {"name": "f", "arguments": "{}"}


@pytest.mark.parametrize("cut", ['{"city": "Par', ""])
async def test_no_call_of_a_reply_runs_when_the_last_is_cut(host, stream, cut):
    ran = []
    model = host({"tool_calls": [WHOLE, {"name": "f", "arguments": cut}], "finish_reason": "length"})
    with pytest.raises(InvalidArgumentsError):
        await reply_of(model.agent(FunctionCallMiddleware(function_map={"f": ran.append})), stream)
    assert ran == []


async def test_no_call_runs_on_a_stream_that_just_ends(host):
    ran = []
    model = host(
        {"events": [{"delta": {"tool_calls": [{"index": 0, "id": "a", "function": WHOLE}]}}], "done": False}
    )
    with pytest.raises(IncompleteStreamError):
        await updates_of(model.agent(FunctionCallMiddleware(function_map={"f": ran.append})))
    assert ran == []


async def test_empty_arguments_are_an_empty_object_and_the_aggregate_keeps_the_usage(host, stream):
    model = host(calling("f", "", usage={"prompt_tokens": 1, "completion_tokens": 2}))
    reply = await reply_of(model.agent(FunctionCallMiddleware(function_map={"f": str})), stream)
    assert (reply.text, reply.finish_reason, reply.usage.total_tokens) == ("{}", "tool_calls", 3)
    assert reply.call.tool_calls[0].arguments == "{}"


async def test_updates_are_merged_when_no_message_closes_the_stream():
    text = TextMessageUpdate(Role.ASSISTANT, "On it.")
    agent = Scripted(
        text,
        ToolCallMessageUpdate(0, "a", "f", '{"x"'),
        ToolCallMessageUpdate(1, "b", "f", "{}"),
        ToolCallMessageUpdate(0, None, None, ":1}", finish_reason="stop"),
    ).register_middleware(FunctionCallMiddleware(function_map={"f": len}))
    passed, aggregate = await updates_of(agent)
    calls = [ToolCall("f", '{"x":1}', "a"), ToolCall("f", "{}", "b")]
    assert passed is text
    assert aggregate.call == ToolCallMessage(calls, "assistant", "On it.", finish_reason="stop")
    assert aggregate.text == "7\n2"
