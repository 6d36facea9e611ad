"""Record every cassette in this folder again, from any Chat Completions endpoint.

python cassettes/record.py --upstream https://api.openai.com/v1 --model gpt-4o-mini

The key comes from OPENAI_API_KEY. The old files are replaced only if every flow succeeds.
"""

import argparse
import asyncio
import os
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import openai
from openai import AsyncOpenAI

from mockserver import MockServer
from mockserver.cassettes import Recorder
from reference_impl import Agent, FunctionCallMiddleware, OpenAIChatAgent, Role, TextMessage, tool

Flow = Callable[[AsyncOpenAI, str], Awaitable[object]]


@tool
def get_weather(location: str) -> str:
    """Get the current weather in a city."""
    return "75 degrees and sunny"


def assistant(client: AsyncOpenAI, model: str, *, max_tokens: int = 80, **settings: Any) -> Agent:
    agent = OpenAIChatAgent(client, model, "assistant", temperature=0, max_tokens=max_tokens, **settings)
    return agent.register_message_connector()


def forecaster(client: AsyncOpenAI, model: str, tool_choice: str) -> Agent:
    agent = assistant(client, model, options={"tool_choice": tool_choice})
    return agent.register_middleware(FunctionCallMiddleware.from_tools(get_weather))


async def streamed(agent: Agent, *messages: Any) -> list[Any]:
    return [update async for update in agent.generate_streaming_reply(messages)]


async def text(client: AsyncOpenAI, model: str) -> object:
    return await assistant(client, model).send("What is the capital of France?")


async def text_stream(client: AsyncOpenAI, model: str) -> object:
    return await streamed(assistant(client, model), TextMessage(Role.USER, "What is the capital of Japan?"))


async def json_mode(client: AsyncOpenAI, model: str) -> object:
    agent = assistant(client, model, system_message=None, response_format={"type": "json_object"})
    return await agent.send("Give the capital of France as JSON with the keys country and capital.")


async def length(client: AsyncOpenAI, model: str) -> object:
    return await assistant(client, model, max_tokens=8).send("Tell me a long story about a lighthouse.")


async def error(client: AsyncOpenAI, model: str) -> object:
    try:
        await forecaster(client, model, "sometimes").send("Hello")
    except openai.BadRequestError as refusal:
        return refusal
    raise RuntimeError("The server accepted an invalid tool_choice, so there is no error to record.")


async def weather(client: AsyncOpenAI, model: str) -> object:
    question = TextMessage(Role.USER, "Tell me the weather in Seattle")
    aggregate = await forecaster(client, model, "required").send(question)
    return aggregate, await forecaster(client, model, "auto").generate_reply([question, aggregate])


async def weather_stream(client: AsyncOpenAI, model: str) -> object:
    question = TextMessage(Role.USER, "Tell me the weather in Seattle")
    *_, aggregate = await streamed(forecaster(client, model, "required"), question)
    return aggregate, await streamed(forecaster(client, model, "auto"), question, aggregate)


FLOWS = (text, text_stream, json_mode, length, error, weather, weather_stream)


async def record(flow: Flow, folder: Path, upstream: str, model: str) -> None:
    with MockServer(Recorder(folder / f"{flow.__name__}.yaml", upstream)) as mock:
        key = os.environ.get("OPENAI_API_KEY") or "no-key"
        async with AsyncOpenAI(base_url=mock.base_url, api_key=key, max_retries=0) as client:
            await flow(client, model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--upstream", required=True, help="the server's base URL")
    parser.add_argument("--model", required=True)
    parser.add_argument("--into", type=Path, default=Path(__file__).parent, help="default: this folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as drafts:
        for flow in FLOWS:
            print(f"Recording {flow.__name__}")
            try:
                asyncio.run(record(flow, Path(drafts), args.upstream, args.model))
            except openai.APIError as failure:
                raise SystemExit(f"{failure}\nNo cassette was changed.") from None
        args.into.mkdir(parents=True, exist_ok=True)
        for draft in Path(drafts).iterdir():
            shutil.copyfile(draft, args.into / draft.name)


if __name__ == "__main__":
    main()
