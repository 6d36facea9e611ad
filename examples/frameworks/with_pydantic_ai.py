"""Pydantic AI."""

from handbook import DOCUMENTS, Answer, nearest
from pydantic_ai import Agent, Embedder


async def search(query: str) -> str:
    """Search the handbook."""
    found = await Embedder("openai:text-embedding-3-small").embed_documents([query, *DOCUMENTS])
    return nearest(found.embeddings)


async def ask(question: str, stream: bool, model: str = "openai:gpt-5.5") -> Answer:
    # Without a token limit, it streams every request to Anthropic.
    agent = Agent(model, tools=[search], output_type=Answer, model_settings={"max_tokens": 1024})
    if not stream:
        return (await agent.run(question)).output
    async with agent.run_stream(question) as run:
        return await run.get_output()
