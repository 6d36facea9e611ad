"""Pydantic AI."""

from handbook import DOCUMENTS, Answer, nearest
from pydantic_ai import Agent, Embedder


async def search(query: str) -> str:
    """Search the handbook."""
    found = await Embedder("openai:text-embedding-3-small").embed_documents([query, *DOCUMENTS])
    return nearest(found.embeddings)


async def ask(question: str, stream: bool) -> Answer:
    agent = Agent("openai:gpt-5.5", tools=[search], output_type=Answer)
    if not stream:
        return (await agent.run(question)).output
    async with agent.run_stream(question) as run:
        return await run.get_output()
