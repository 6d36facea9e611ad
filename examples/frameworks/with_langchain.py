"""LangChain."""

from typing import Any

from handbook import DOCUMENTS, Answer
from langchain.agents import create_agent
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_openai import OpenAIEmbeddings


def search(query: str) -> str:
    """Search the handbook."""
    # Without this setting, LangChain downloads a tokenizer.
    embeddings = OpenAIEmbeddings(check_embedding_ctx_length=False)
    return InMemoryVectorStore.from_texts(DOCUMENTS, embeddings).similarity_search(query, k=1)[0].page_content


async def ask(question: str, stream: bool, model: str = "openai:gpt-5") -> Answer:
    agent = create_agent(model, tools=[search], response_format=Answer)
    message = {"role": "user", "content": question}
    if not stream:
        return Answer.model_validate((await agent.ainvoke({"messages": [message]}))["structured_response"])
    events = agent.astream({"messages": [message]}, stream_mode=["messages", "values"])
    states: list[Any] = [data async for mode, data in events if mode == "values"]
    return Answer.model_validate(states[-1]["structured_response"])
