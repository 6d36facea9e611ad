"""A common mistake gets an error that names its cause."""

from dataclasses import dataclass

import openai
import pytest
from pydantic import RootModel

from reference_impl import (
    FunctionCallMiddleware,
    GenerateReplyOptions,
    Graph,
    GroupChat,
    InvalidConfigurationError,
    InvalidSchemaError,
    OpenAIChatAgent,
    Role,
    RolePlayToolCallOrchestrator,
    TextMessage,
    Transition,
    to_chat_tool,
    tool,
)
from tests.reference.helpers import HI, MODEL, TLS, Scripted, reply_of


def plain(city: str) -> str:
    return city


@dataclass
class Person:
    name: str


def test_a_sync_client():
    with openai.OpenAI(api_key="sk-test", http_client=openai.DefaultHttpxClient(verify=TLS)) as client:
        with pytest.raises(InvalidConfigurationError, match="AsyncOpenAI"):
            OpenAIChatAgent(client, MODEL, "assistant")
        with pytest.raises(InvalidConfigurationError, match="AsyncOpenAI"):
            RolePlayToolCallOrchestrator(client, MODEL)


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda model: FunctionCallMiddleware.from_tools(plain), "'plain' is not a tool.*@tool"),
        (lambda model: FunctionCallMiddleware.from_tools([tool(plain)]), "an argument of its own"),
        (lambda model: FunctionCallMiddleware([plain]), "@tool"),
        (lambda model: FunctionCallMiddleware([tool(plain)]), r"from_tools\(plain\)"),
        (lambda model: FunctionCallMiddleware(function_map={"plain": tool(plain)}), r"\.wrapper"),
        (lambda model: GenerateReplyOptions(functions=[plain]), "@tool"),
        (lambda model: model.bare(functions=[tool(plain)]), r"plain\.contract"),
        (lambda model: model.agent(tool(plain)), "from_tools"),
        (lambda model: to_chat_tool(plain), "@tool"),
    ],
)
async def test_a_function_in_the_wrong_place(host, mistake, advice):
    with pytest.raises(InvalidConfigurationError, match=advice):
        mistake(host())


@pytest.mark.parametrize(
    ("schema", "advice"),
    [(Person, "dataclass"), (list[str], "neither"), (RootModel[list[str]], "only an object")],
)
async def test_an_output_schema_that_cannot_be_sent(host, schema, advice):
    model = host()
    with pytest.raises(InvalidSchemaError, match=advice):
        await model.agent().send("hi", options=GenerateReplyOptions(output_schema=schema))
    with pytest.raises(InvalidSchemaError, match=advice):
        await model.agent(response_format=schema).send("hi")


async def test_a_name_that_the_api_would_refuse_on_the_second_turn(host):
    with pytest.raises(InvalidConfigurationError, match="Try 'Travel_Agent'"):
        OpenAIChatAgent(host().client, MODEL, "Travel Agent").register_message_connector()


async def test_function_middleware_inside_the_connector(host):
    inside = host().bare().register_middleware(FunctionCallMiddleware.from_tools(tool(plain)))
    with pytest.raises(InvalidConfigurationError, match=r"register_message_connector\(\) first"):
        inside.register_print_message().register_message_connector()


async def test_middleware_that_only_offers_functions_may_stand_there(host):
    model = host("ok")
    inside = model.bare().register_middleware(FunctionCallMiddleware([tool(plain).contract]))
    await inside.register_message_connector().send("hi")
    assert model.bodies[0]["tools"] == [to_chat_tool(tool(plain).contract)]


@pytest.mark.parametrize("history", [[], [HI], [TextMessage(Role.USER, "hi", "guest")]])
async def test_a_graph_chat_that_no_member_opens(host, history):
    orchestrator = RolePlayToolCallOrchestrator(host().client, MODEL, Graph([Transition("ann", "bob")]))
    chat = GroupChat([Scripted(name="ann"), Scripted(name="bob")], orchestrator)
    with pytest.raises(InvalidConfigurationError, match="sender='ann'"):
        await chat.run(history)
    last_word = [TextMessage(Role.USER, "hi", "bob")]
    assert await chat.run(last_word) == last_word


async def test_a_reasoning_models_refusal_says_what_to_pass_and_that_works(host, stream):
    client = host("ok").client
    with pytest.raises(openai.BadRequestError, match="pass temperature=None") as raised:
        await reply_of(
            OpenAIChatAgent(client, "gpt-5-mini", "assistant").register_message_connector(), stream
        )
    assert raised.value.param == "temperature"
    agent = OpenAIChatAgent(client, "gpt-5-mini", "assistant", temperature=None).register_message_connector()
    assert (await reply_of(agent, stream)).text == "ok"


async def test_another_refusal_gets_no_advice(host):
    model = host({"error": {"status": 400, "message": "get_temperature is bad", "param": "tools"}})
    with pytest.raises(openai.BadRequestError) as raised:
        await model.agent().send("hi")
    assert "leave it out" not in str(raised.value)


@pytest.mark.parametrize("kind", ["NoneType", "str", "coroutine"])
async def test_middleware_that_returns_no_message(host, stream, kind):
    async def careless(messages, options, agent):
        return agent.generate_reply(messages, options) if kind == "coroutine" else {"str": "hi"}.get(kind)

    with pytest.raises(InvalidConfigurationError, match=f"returned a {kind}.*return await"):
        await reply_of(host().agent(careless), stream)


async def test_a_middleware_class_and_options_as_a_dict(host):
    with pytest.raises(InvalidConfigurationError, match="not the class"):
        host().agent(FunctionCallMiddleware)
    with pytest.raises(InvalidConfigurationError, match="GenerateReplyOptions"):
        await host().agent().send("hi", options={"temperature": 0})


def test_a_tool_is_not_told_to_become_one():
    with pytest.raises(InvalidConfigurationError, match=r"'plain' is a tool\. Register"):
        FunctionCallMiddleware([tool(plain)])


async def test_an_orchestrator_that_returns_a_name():
    class ByName:
        async def get_next_speaker(self, candidates, history):
            return "ann"

    with pytest.raises(InvalidConfigurationError, match="returned the name 'ann'"):
        await GroupChat([Scripted(name="ann")], ByName()).run([HI])
