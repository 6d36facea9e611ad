"""A strict, scriptable mock of OpenAI's and Anthropic's APIs.

examples:
  chat-mock serve weather.yaml
  chat-mock run weather.yaml -- python app.py
  chat-mock sweep weather.yaml -- npm test
  chat-mock record session.yaml --upstream https://api.openai.com/v1
  chat-mock replay session.yaml
"""

import sys
from collections.abc import Sequence

from mockserver.cli.program import Program

__all__ = ["PROGRAM", "main"]

_COMMANDS = ("serve", "run", "sweep", "check", "schema", "replay", "record", "convert", "control")
_RUN_A_COMMAND = ("run", "sweep")

PROGRAM = Program("chat-mock", __doc__ or "", {name: f"mockserver.cli.{name}" for name in _COMMANDS})


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    command: list[str] = []
    if "--" in words and words[0] in _RUN_A_COMMAND:
        words, command = words[: words.index("--")], words[words.index("--") + 1 :]
    args = PROGRAM.parse(words)
    args.command = command
    return PROGRAM.execute(args)
