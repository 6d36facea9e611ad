"""Microsoft Agent Framework."""

from agent_framework import Agent
from agent_framework.openai import OpenAIChatClient, OpenAIEmbeddingClient
from handbook import DOCUMENTS, Answer, nearest


async def search(query: str) -> str:
    """Search the handbook."""
    found = await OpenAIEmbeddingClient(model="text-embedding-3-small").get_embeddings([query, *DOCUMENTS])
    return nearest([each.vector for each in found])


async def ask(question: str, stream: bool) -> Answer:
    agent = Agent(OpenAIChatClient(model="gpt-5"), tools=[search])
    if not stream:
        return Answer.model_validate((await agent.run(question, options={"response_format": Answer})).value)
    updates = agent.run(question, options={"response_format": Answer}, stream=True)
    return Answer.model_validate((await updates.get_final_response()).value)
