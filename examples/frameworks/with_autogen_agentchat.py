"""AutoGen AgentChat."""

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.messages import StructuredMessage
from autogen_core.tools import FunctionTool
from autogen_ext.models.openai import OpenAIChatCompletionClient
from handbook import DOCUMENTS, Answer, nearest
from openai import AsyncOpenAI


async def search(query: str) -> str:
    found = await AsyncOpenAI().embeddings.create(model="text-embedding-3-small", input=[query, *DOCUMENTS])
    return nearest([each.embedding for each in found.data])


async def ask(question: str, stream: bool) -> Answer:
    agent = AssistantAgent(
        "support",
        OpenAIChatCompletionClient(model="gpt-5"),
        tools=[FunctionTool(search, "Search the handbook.", strict=True)],
        output_content_type=Answer,
        model_client_stream=stream,
    )
    last = (await agent.run(task=question)).messages[-1]
    assert isinstance(last, StructuredMessage)
    return Answer.model_validate(last.content)
