"""JSON mode, then structured output from a pydantic model."""

import asyncio

from openai import AsyncOpenAI
from pydantic import BaseModel

from mockserver import MockServer
from reference_impl import GenerateReplyOptions, OpenAIChatAgent

SCRIPT = {
    "rules": [
        {"when": {"user_contains": "Ada"}, "reply": {"json": {"name": "Ada", "age": 36, "city": "London"}}},
        {
            "when": {"user_contains": "Emmy"},
            "reply": {"json": {"name": "Emmy", "age": 33, "city": "Erlangen"}},
        },
    ]
}


class Person(BaseModel):
    name: str
    age: int
    city: str


async def main(base_url: str, api_key: str) -> None:
    async with AsyncOpenAI(base_url=base_url, api_key=api_key) as client:
        agent = OpenAIChatAgent(
            client,
            model="gpt-4o-mini",
            name="assistant",
            system_message="Answer in JSON, with the keys name, age and city.",
            seed=0,
            response_format={"type": "json_object"},
        ).register_message_connector()

        reply = await agent.send("I am Ada, 36, from London.")
        print(Person.model_validate_json(reply.text))

        # A schema replaces the agent's format for one call.
        reply = await agent.send(
            "I am Emmy, 33, from Erlangen.", options=GenerateReplyOptions(output_schema=Person)
        )
        print(Person.model_validate_json(reply.text))


if __name__ == "__main__":
    with MockServer(SCRIPT) as mock:
        asyncio.run(main(mock.base_url, api_key="sk-test"))
