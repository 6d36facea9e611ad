"""What the reference costs beside the bare openai SDK: `python -m benchmarks.reference_cost`.

Both send the same conversation and tools to the same mock, in alternating rounds. The cost is the CPU time
of the calling thread, so the mock's work and the waiting count for neither side. The reference runs with its
connector and FunctionCallMiddleware. The cost per chunk is that of a long stream less that of a short one.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median
from typing import Any

from openai import AsyncOpenAI

from mockserver import MockServer
from reference_impl import FunctionCallMiddleware, OpenAIChatAgent, Role, TextMessage, tool

MODEL = "gpt-4o-mini"
SYSTEM = "You plan trips."
SHORT, LONG = 10, 510
ROUNDS = 15

Call = Callable[[], Awaitable[str]]


@tool
def find_flights(origin: str, destination: str, passengers: int = 1) -> str:
    """Find flights between two cities."""
    return "none"


@tool
def find_hotels(city: str, nights: int, stars: list[int]) -> str:
    """Find hotels in a city."""
    return "none"


@tool
def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return "fine"


TOOLS = (find_flights, find_hotels, get_weather)


class Contenders:
    """One conversation, ready to be sent by either side."""

    def __init__(self, client: AsyncOpenAI, turns: int) -> None:
        self._client = client
        self._history = [
            TextMessage(
                Role.ASSISTANT if (turns - n) % 2 == 0 else Role.USER, f"Turn {n} of a trip's planning."
            )
            for n in range(turns)
        ]
        self._agent = (
            OpenAIChatAgent(client, MODEL, "planner", system_message=SYSTEM)
            .register_message_connector()
            .register_middleware(FunctionCallMiddleware.from_tools(*TOOLS))
        )
        functions = [
            {"name": c.name, "description": c.description, "parameters": c.parameters_schema}
            for c in (each.contract for each in TOOLS)
        ]
        self._request: dict[str, Any] = {
            "model": MODEL,
            "messages": [{"role": "system", "content": SYSTEM}]
            + [{"role": message.role.value, "content": message.content} for message in self._history],
            "temperature": 0.7,
            "max_completion_tokens": 1024,
            "tools": [{"type": "function", "function": function} for function in functions],
        }

    async def sdk(self, stream: bool) -> str:
        create = self._client.chat.completions.create
        if not stream:
            return str((await create(**self._request)).choices[0].message.content)
        chunks = await create(**self._request, stream=True, stream_options={"include_usage": True})
        return "".join([chunk.choices[0].delta.content or "" async for chunk in chunks if chunk.choices])

    async def reference(self, stream: bool) -> str:
        if not stream:
            return (await self._agent.generate_reply(self._history)).text
        return "".join([update.text async for update in self._agent.generate_streaming_reply(self._history)])


async def _cpu_seconds(call: Call, repeats: int, expected: str) -> float:
    start = time.thread_time()
    for _ in range(repeats):
        if await call() != expected:
            raise RuntimeError("A benchmarked call gave the wrong text.")
    return (time.thread_time() - start) / repeats


async def _costs(
    mock: MockServer, rounds: int, *, turns: int = 1, pieces: int = SHORT, stream: bool = False
) -> tuple[float, float]:
    """The median cost of one call through the SDK, and through the reference."""
    words = ["a "] * pieces
    repeats = 3 if pieces == LONG else 20
    with mock.mount({"rules": [{"reply": {"pieces": words}}]}) as mount:
        async with AsyncOpenAI(base_url=mount.base_url, api_key="sk-test") as client:
            contenders = Contenders(client, turns)
            sides = partial(contenders.sdk, stream), partial(contenders.reference, stream)
            timed = []
            for _ in range(rounds + 1):
                timed.append([await _cpu_seconds(side, repeats, "".join(words)) for side in sides])
    sdk, reference = zip(*timed[1:], strict=True)  # the first round warms up
    return median(sdk), median(reference)


async def _ratios(mock: MockServer, rounds: int) -> dict[str, float]:
    costs = {
        "per_call": await _costs(mock, rounds),
        "per_call_with_50_messages": await _costs(mock, rounds, turns=50),
        "per_streamed_call": (short := await _costs(mock, rounds, stream=True)),
    }
    long = await _costs(mock, rounds, pieces=LONG, stream=True)
    costs["per_chunk"] = (long[0] - short[0], long[1] - short[1])
    return {name: reference / sdk for name, (sdk, reference) in costs.items()}


def measure(rounds: int = ROUNDS) -> dict[str, float]:
    """The reference's cost as a multiple of the bare SDK's."""
    with MockServer() as mock:
        return asyncio.run(_ratios(mock, rounds))


if __name__ == "__main__":
    for name, ratio in measure().items():
        print(f"{name:22} {ratio:.2f}x the bare SDK")
