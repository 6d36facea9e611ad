"""The openai SDK alone, with a tool loop that is chained by previous_response_id."""

from typing import Any

from handbook import DOCUMENTS, Answer, nearest
from openai import AsyncOpenAI, pydantic_function_tool
from pydantic import BaseModel


class Search(BaseModel):
    """Search the handbook."""

    query: str


async def search(client: AsyncOpenAI, arguments: str) -> str:
    query = Search.model_validate_json(arguments).query
    found = await client.embeddings.create(model="text-embedding-3-small", input=[query, *DOCUMENTS])
    return nearest([each.embedding for each in found.data])


async def ask(question: str, stream: bool) -> Answer:
    client = AsyncOpenAI()
    tools = [pydantic_function_tool(Search, name="search")]
    request: dict[str, Any] = {"model": "gpt-5", "tools": tools, "text_format": Answer, "input": question}
    while True:
        if stream:
            async with client.responses.stream(**request) as events:
                response = await events.get_final_response()
        else:
            response = await client.responses.parse(**request)
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return Answer.model_validate(response.output_parsed)
        request["previous_response_id"] = response.id
        request["input"] = [
            {
                "type": "function_call_output",
                "call_id": call.call_id,
                "output": await search(client, call.arguments),
            }
            for call in calls
        ]
