import openai
import pytest

pytest.importorskip("semantic_kernel")

from semantic_kernel import Kernel
from semantic_kernel.agents import ChatCompletionAgent
from semantic_kernel.connectors.ai.chat_completion_client_base import ChatCompletionClientBase
from semantic_kernel.connectors.ai.open_ai import OpenAIChatCompletion, OpenAIChatPromptExecutionSettings
from semantic_kernel.contents import AuthorRole, ChatMessageContent, ImageContent, TextContent
from semantic_kernel.core_plugins import TextPlugin

from reference_impl import (
    ContentFilteredError,
    GenerateReplyOptions,
    ImageMessage,
    InvalidMessageError,
    MultiModalMessage,
    MultipleChoicesError,
    RefusalError,
    Role,
    SemanticKernelAgent,
    SemanticKernelChatCompletionAgent,
    TextMessage,
    Usage,
)
from tests.reference.helpers import HI, MODEL, SLOW, calling, reply_of, updates_of

CAT = "https://example.com/cat.png"


def kernel_on(model):
    return Kernel(services=[OpenAIChatCompletion(ai_model_id=MODEL, async_client=model.client)])


@pytest.fixture(params=["kernel", "chat-completion"])
def agent_on(request):
    def build(kernel):
        if request.param == "kernel":
            return SemanticKernelAgent(kernel, "assistant").register_message_connector()
        inner = ChatCompletionAgent(kernel=kernel, name="assistant", instructions="Be brief.")
        return SemanticKernelChatCompletionAgent(inner).register_message_connector()

    return build


class Painter(ChatCompletionClientBase):
    """A chat service that answers with images, as the Chat Completions API never does."""

    items: list

    async def _inner_get_chat_message_contents(self, chat_history, settings):
        return [ChatMessageContent(AuthorRole.ASSISTANT, items=self.items)]


async def test_images_come_back(agent_on):
    async def reply_to(*items):
        return await agent_on(Kernel(services=[Painter(ai_model_id="painter", items=list(items))])).send(
            "Paint."
        )

    inline = ImageContent(data=b"\1\2\3", data_format="base64", mime_type="image/png")
    assert await reply_to(ImageContent(uri=CAT)) == ImageMessage(Role.ASSISTANT, CAT, "assistant")
    assert await reply_to(TextContent(text="A cat:"), inline) == MultiModalMessage(
        Role.ASSISTANT,
        [
            TextMessage(Role.ASSISTANT, "A cat:", "assistant"),
            ImageMessage(Role.ASSISTANT, None, "assistant", data=b"\1\2\3", media_type="image/png"),
        ],
        "assistant",
    )


async def test_images_go_to_the_model(host, agent_on):
    model = host("ok")
    images = [
        ImageMessage(Role.USER, CAT),
        ImageMessage(Role.USER, data=b"\x89PNG\r\n\x1a\n", media_type="image/png"),
    ]
    await agent_on(kernel_on(model)).send(MultiModalMessage(Role.USER, images))
    urls = [part["image_url"]["url"] for part in model.bodies[0]["messages"][-1]["content"]]
    assert urls == [CAT, "data:image/png;base64,iVBORw0KGgo="]


async def test_a_reply_carries_its_usage(host, agent_on, stream):
    model = host({"content": "Hello there", "usage": {"prompt_tokens": 3, "completion_tokens": 2}})
    reply = await reply_of(agent_on(kernel_on(model)), stream)
    assert (reply.text, reply.sender, reply.usage) == ("Hello there", "assistant", Usage(3, 2, 5))


async def test_the_kernel_runs_its_own_plugins(host, agent_on, stream):
    model = host(calling("text-uppercase", {"input": "abc"}), "It is ABC.")
    kernel = kernel_on(model)
    kernel.add_plugin(TextPlugin(), "text")
    assert (await reply_of(agent_on(kernel), stream)).text == "It is ABC."
    assert model.bodies[1]["messages"][-1]["content"] == "ABC"


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        ({"choices": [{"content": "one"}, {"content": "two"}]}, MultipleChoicesError),
        ({"content": "some", "finish_reason": "content_filter"}, ContentFilteredError),
        ({"refusal": "I cannot."}, RefusalError),
        ({"error": {"status": 429}}, openai.RateLimitError),
    ],
)
async def test_what_is_no_answer_is_an_error(host, agent_on, stream, reply, error):
    with pytest.raises(error):
        await reply_of(agent_on(kernel_on(host(reply))), stream)


async def test_per_call_options_last_for_one_call(host):
    model = host("ok", "ok")
    settings = OpenAIChatPromptExecutionSettings(temperature=0.2, max_completion_tokens=50, stop="A")
    agent = SemanticKernelAgent(kernel_on(model), "assistant", settings=settings).register_message_connector()
    await agent.send("hi", options=GenerateReplyOptions(temperature=0, max_tokens=5, stop=["B"]))
    await agent.send("hi")
    sent = [(body["temperature"], body["max_completion_tokens"], body["stop"]) for body in model.bodies]
    assert sent == [(0, 5, ["A", "B"]), (0.2, 50, ["A"])]


async def test_the_bare_agent_says_that_text_needs_the_connector():
    with pytest.raises(InvalidMessageError, match="register_message_connector"):
        await SemanticKernelAgent(Kernel(), "assistant").send("hi")


async def test_an_abandoned_stream_closes_its_response(host):
    model = host(SLOW)
    agent = SemanticKernelAgent(kernel_on(model), "assistant").register_message_connector()
    updates = agent.generate_streaming_reply([HI])
    await anext(updates)
    assert not model.responses[0].is_closed
    await updates.aclose()
    assert model.responses[0].is_closed


async def test_a_streams_last_item_stands_for_the_answer(host, agent_on):
    model = host("Hello there, Ann.", "Bye.")
    agent = agent_on(kernel_on(model))
    await agent.send("Bye.", [HI, (await updates_of(agent))[-1]])
    assert model.bodies[1]["messages"][-2]["content"] == "Hello there, Ann."


async def test_a_reasoning_models_refusal_says_what_to_pass(host, stream):
    kernel = Kernel(services=[OpenAIChatCompletion(ai_model_id="gpt-5-mini", async_client=host().client)])
    with pytest.raises(openai.BadRequestError, match="pass settings="):
        await reply_of(SemanticKernelAgent(kernel, "assistant").register_message_connector(), stream)
