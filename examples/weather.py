"""A Semantic Kernel plugin as an OpenAI agent's tool. Needs the `kernel` extra.

The first send returns the call with its result. Sending that back, after the question, gets the answer.
"""

import asyncio
from typing import Annotated

from openai import AsyncOpenAI
from semantic_kernel import Kernel
from semantic_kernel.functions import kernel_function

from mockserver import MockServer
from reference_impl import KernelPluginMiddleware, OpenAIChatAgent, Role, TextMessage

SCRIPT = {
    "rules": [
        {
            "when": {"user_contains": "weather", "last_role": "user"},
            "reply": {"tool_calls": [{"name": "GetWeather", "arguments": {"location": "Seattle"}}]},
        },
        {
            "when": {"user_contains": "Seattle", "tool_result_contains": "75"},
            "reply": "It is 75 degrees in Seattle.",
        },
    ]
}


class WeatherPlugin:
    @kernel_function(name="GetWeather", description="Get the weather for a location.")
    def get_weather(self, location: Annotated[str, "A city's name."]) -> str:
        return f"{location}: 75 degrees Fahrenheit and clear."


async def main(base_url: str, api_key: str) -> None:
    kernel = Kernel()
    plugin = kernel.add_plugin(WeatherPlugin(), "weather")
    async with AsyncOpenAI(base_url=base_url, api_key=api_key) as client:
        agent = (
            OpenAIChatAgent(client, model="gpt-4o-mini", name="assistant")
            .register_message_connector()
            .register_middleware(KernelPluginMiddleware(kernel, plugin))
            .register_print_message()
        )
        question = TextMessage(Role.USER, "Tell me the weather in Seattle")
        aggregate = await agent.send(question)
        await agent.send(aggregate, history=[question])


if __name__ == "__main__":
    with MockServer(SCRIPT) as mock:
        asyncio.run(main(mock.base_url, api_key="sk-test"))
