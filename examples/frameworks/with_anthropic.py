"""The anthropic SDK alone, with its tool runner. Anthropic has no embeddings, so those are OpenAI's."""

from anthropic import AsyncAnthropic, beta_async_tool
from handbook import DOCUMENTS, Answer, nearest
from openai import AsyncOpenAI


@beta_async_tool
async def search(query: str) -> str:
    """Search the handbook."""
    found = await AsyncOpenAI().embeddings.create(model="text-embedding-3-small", input=[query, *DOCUMENTS])
    return nearest([each.embedding for each in found.data])


async def ask(question: str, stream: bool) -> Answer:
    runner = AsyncAnthropic().beta.messages.tool_runner(
        model="claude-sonnet-5",
        max_tokens=1024,
        messages=[{"role": "user", "content": question}],
        tools=[search],
        output_format=Answer,
        stream=stream,
    )
    return Answer.model_validate((await runner.until_done()).parsed_output)
