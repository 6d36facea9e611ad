"""The same retrieval agent in each framework, from one script. Choose one with `pytest -k langchain`."""

import asyncio
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest
from handbook import Answer

AGENTS = sorted(path.stem for path in Path(__file__).parent.glob("with_*.py"))


@pytest.mark.chat_mock("agent.yaml")
@pytest.mark.parametrize("stream", [False, True], ids=["plain", "streamed"])
@pytest.mark.parametrize("module", AGENTS)
def test_the_agent_finds_the_answer(chat_mock: Any, module: str, stream: bool) -> None:
    agent = import_module(module)

    answer = asyncio.run(agent.ask("When do I get my refund?", stream))

    assert answer == Answer(text="Refunds take five days.", days=5)
    assert bool(chat_mock.requests[-1].body.get("stream")) is stream
