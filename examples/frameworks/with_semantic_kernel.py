"""Semantic Kernel."""

from handbook import DOCUMENTS, Answer, nearest
from semantic_kernel.agents import ChatCompletionAgent
from semantic_kernel.connectors.ai.open_ai import (
    OpenAIChatCompletion,
    OpenAIChatPromptExecutionSettings,
    OpenAITextEmbedding,
)
from semantic_kernel.functions import KernelArguments, kernel_function


class Handbook:
    @kernel_function(description="Search the handbook.")
    async def search(self, query: str) -> str:
        embedder = OpenAITextEmbedding(ai_model_id="text-embedding-3-small")
        return nearest(await embedder.generate_raw_embeddings([query, *DOCUMENTS]))


async def ask(question: str, stream: bool) -> Answer:
    agent = ChatCompletionAgent(
        service=OpenAIChatCompletion(ai_model_id="gpt-5"),
        plugins=[Handbook()],
        arguments=KernelArguments(OpenAIChatPromptExecutionSettings(response_format=Answer)),
    )
    if not stream:
        return Answer.model_validate_json(str(await agent.get_response(question)))
    return Answer.model_validate_json("".join([str(piece) async for piece in agent.invoke_stream(question)]))
