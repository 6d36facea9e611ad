"""The OpenAI Agents SDK."""

from agents import Agent, Runner, function_tool, set_tracing_disabled
from handbook import DOCUMENTS, Answer, nearest
from openai import AsyncOpenAI

set_tracing_disabled(True)  # traces go to OpenAI, whatever the base URL is


@function_tool
async def search(query: str) -> str:
    """Search the handbook."""
    found = await AsyncOpenAI().embeddings.create(model="text-embedding-3-small", input=[query, *DOCUMENTS])
    return nearest([each.embedding for each in found.data])


async def ask(question: str, stream: bool) -> Answer:
    agent = Agent(name="Support", tools=[search], output_type=Answer)
    if not stream:
        return (await Runner.run(agent, question)).final_output_as(Answer)
    run = Runner.run_streamed(agent, question)
    async for _ in run.stream_events():
        pass
    return run.final_output_as(Answer)
