import openai
import pytest
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic import BaseModel

from reference_impl import (
    FunctionContract,
    GenerateReplyOptions,
    ImageMessage,
    InvalidConfigurationError,
    InvalidMessageError,
    InvalidSchemaError,
    MessageEnvelope,
    MultiModalMessage,
    OpenAIChatRequestMessageConnector,
    Role,
    TextMessage,
    ToolCall,
    ToolCallMessage,
    Usage,
)
from tests.reference.helpers import HI, MODEL, reply_of, updates_of

RAW_HI = MessageEnvelope({"role": "user", "content": "hi"})


class Person(BaseModel):
    """Someone."""

    name: str


async def test_the_default_request(host):
    model = host("ok")
    await model.agent().send("hi")
    assert model.bodies == [
        {
            "model": MODEL,
            "messages": [
                {"role": "system", "content": "You are a helpful AI assistant"},
                {"role": "user", "content": "hi"},
            ],
            "temperature": 0.7,
            "max_completion_tokens": 1024,
        }
    ]


async def test_the_bare_agent_returns_the_sdks_own_types(host):
    agent = host("ok", "ok").bare()
    assert isinstance((await agent.send(RAW_HI)).content, ChatCompletion)
    assert {type(update.content) for update in await updates_of(agent, [RAW_HI])} == {ChatCompletionChunk}


async def test_the_bare_agent_says_that_text_needs_the_connector(host):
    with pytest.raises(InvalidMessageError, match="register_message_connector"):
        await host("ok").bare().send("hi")


async def test_the_sdks_reply_message_can_be_sent_back(host):
    model = host({"message": {"role": "assistant", "content": "one", "tool_calls": []}}, "two")
    completion = (await model.bare().send(RAW_HI)).content
    await model.bare().send(RAW_HI, [MessageEnvelope(completion.choices[0].message)])
    assert model.bodies[1]["messages"][1] == {"role": "assistant", "content": "one"}


async def test_replies_carry_finish_reason_and_usage(host, stream):
    usage = {"prompt_tokens": 3, "completion_tokens": 4}
    reply = await reply_of(
        host({"content": "cut", "finish_reason": "length", "usage": usage}).agent(), stream
    )
    assert reply == TextMessage(
        Role.ASSISTANT, "cut", "assistant", finish_reason="length", usage=Usage(3, 4, 7)
    )


async def test_a_pydantic_model_is_an_output_schema(host):
    model = host(*[{"json": {"name": "Ada"}}] * 2)
    await model.agent().send("hi", options=GenerateReplyOptions(output_schema=Person))
    await model.agent(response_format=Person).send("hi")
    named = {"name": "Person", "description": "Someone.", "schema": Person.model_json_schema()}
    assert [body["response_format"] for body in model.bodies] == [
        {"type": "json_schema", "json_schema": named}
    ] * 2


async def test_a_title_is_made_fit_to_name_the_format(host):
    model = host({"json": {}})
    options = GenerateReplyOptions(output_schema={"title": "Page[Item]", "type": "object"})
    await model.agent().send("hi", options=options)
    assert model.bodies[0]["response_format"]["json_schema"]["name"] == "Page_Item_"


async def test_a_schema_without_a_title_sends_nothing(host):
    model = host("ok")
    with pytest.raises(InvalidSchemaError):
        await model.agent().send("hi", options=GenerateReplyOptions(output_schema={"type": "object"}))
    assert model.bodies == []


async def test_options_keep_their_spelling_of_the_limit_and_none_leaves_a_key_out(host):
    model = host("ok", "ok")
    agent = model.agent(options={"max_tokens": 5, "temperature": None, "stream_options": None, "stop": "A"})
    await reply_of(agent, True, options=GenerateReplyOptions(max_tokens=9, stop="END"))
    await agent.send("hi")
    first, second = (
        {k: v for k, v in body.items() if k not in ("model", "messages")} for body in model.bodies
    )
    assert first == {"stream": True, "max_tokens": 9, "stop": ["A", "END"]}
    assert second == {"max_tokens": 5, "stop": "A"}


async def test_tools_from_every_source_are_offered_in_order(host):
    model = host("ok")
    raw = {"type": "function", "function": {"name": "raw"}}
    agent = model.agent(functions=[FunctionContract("own")], options={"tools": [raw]})
    await agent.send("hi", options=GenerateReplyOptions(functions=[FunctionContract("per_call")]))
    assert [tool["function"]["name"] for tool in model.bodies[0]["tools"]] == ["own", "raw", "per_call"]


async def test_options_cannot_switch_streaming_on(host):
    with pytest.raises(InvalidConfigurationError, match="stream"):
        host("ok").bare(options={"stream": True})


async def test_http_errors_pass_through(host, stream):
    with pytest.raises(openai.RateLimitError):
        await reply_of(host({"error": {"status": 429}}).agent(), stream)


async def test_the_sdks_retries_apply(host, stream):
    model = host({"error": {"status": 429, "headers": {"retry-after-ms": "1"}}}, "ok")
    model.client = model.client.with_options(max_retries=1)
    assert (await reply_of(model.agent(), stream)).text == "ok"


async def test_images_go_by_url_or_as_data(host):
    model = host("ok")
    items = [
        HI,
        ImageMessage(Role.USER, "https://example.com/cat"),
        ImageMessage(Role.USER, data=b"GIF89a", media_type="image/gif"),
    ]
    await model.agent().send(MultiModalMessage(Role.USER, items, "bob"))
    assert model.bodies[0]["messages"][1] == {
        "role": "user",
        "name": "bob",
        "content": [
            {"type": "text", "text": "hi"},
            {"type": "image_url", "image_url": {"url": "https://example.com/cat"}},
            {"type": "image_url", "image_url": {"url": "data:image/gif;base64,R0lGODlh"}},
        ],
    }


@pytest.mark.parametrize(
    "build",
    [
        lambda: ImageMessage(Role.USER),
        lambda: ImageMessage(Role.USER, data=b"x"),
        lambda: ImageMessage(Role.USER, "https://example.com/a", data=b"x", media_type="image/png"),
        lambda: MultiModalMessage(Role.USER, []),
        lambda: MultiModalMessage(Role.USER, [ToolCallMessage([ToolCall("f", "{}")])]),
    ],
)
def test_a_message_that_cannot_be_sent_cannot_be_built(build):
    with pytest.raises(InvalidMessageError):
        build()


async def test_an_own_image_is_dropped_or_in_strict_mode_refused(host):
    model = host("ok")
    history = [ImageMessage(Role.USER, "https://example.com/cat", "assistant")]
    with pytest.raises(InvalidMessageError):
        await (
            model.bare()
            .register_message_connector(OpenAIChatRequestMessageConnector(strict=True))
            .send("hi", history)
        )
    await model.agent().send("hi", history)
    assert [len(body["messages"]) for body in model.bodies] == [2]


@pytest.mark.parametrize("item", ["hi", {"role": "user", "content": "hi"}])
async def test_what_is_no_message_at_all_is_never_dropped_in_silence(host, item):
    with pytest.raises(InvalidMessageError):
        await host("ok").agent().generate_reply([item])
