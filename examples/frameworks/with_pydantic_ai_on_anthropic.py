"""Pydantic AI on Anthropic. Only the model's name changes, and the embeddings stay OpenAI's."""

import with_pydantic_ai
from handbook import Answer


async def ask(question: str, stream: bool) -> Answer:
    return await with_pydantic_ai.ask(question, stream, "anthropic:claude-sonnet-4-6")
