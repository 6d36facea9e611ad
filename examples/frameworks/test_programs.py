"""The same agent in other languages. Each program prints its plain answer, then its streamed one."""

import os
import subprocess
from pathlib import Path
from typing import Any

import pytest

CLASS_PATH = os.pathsep.join(["target/classes", "target/dependency/*"])
NPM_INSTALL = "npm install --ignore-scripts --no-audit --no-fund --no-update-notifier --no-package-lock"
# The commands for each folder: any that build it, and the one that runs it.
PROGRAMS = {
    "with_anthropic_node": [NPM_INSTALL, "node agent.mjs"],
    "with_langchain4j": [
        "mvn --batch-mode --quiet compile dependency:copy-dependencies",
        f"java -cp {CLASS_PATH} Agent",
    ],
    # With -trimpath, it shares the compiled SDK with the adapter, which saves minutes.
    "with_openai_go": ["go run -trimpath ."],
    "with_openai_node": [NPM_INSTALL, "node agent.mjs"],
}


def run(command: str, folder: Path) -> str:
    done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.chat_mock("agent.yaml")
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_program_finds_the_answer(chat_mock: Any, name: str) -> None:
    *_, printed = [run(command, Path(__file__).parent / name) for command in PROGRAMS[name]]

    assert printed.splitlines() == ["5 Refunds take five days."] * 2
    turns = [request.body for request in chat_mock.requests if "messages" in request.body]
    assert [bool(turn.get("stream")) for turn in turns] == [False, False, True, True]
