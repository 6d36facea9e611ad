"""A strict, scriptable mock of the OpenAI Chat Completions API.

examples:
  chat-mock serve weather.yaml
  chat-mock run weather.yaml -- python app.py
  chat-mock record session.yaml --upstream https://api.openai.com/v1
  chat-mock replay session.yaml
"""

import argparse
import io
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module

from mockserver.cli.errors import CommandError, note
from mockserver.documents import DocumentError

__all__ = ["main"]

# Each module has `configure(parser)` and `run(args)`, and its docstring is its help.
_COMMANDS = {
    "serve": "mockserver.cli.serve",
    "run": "mockserver.cli.run",
    "check": "mockserver.cli.check",
    "schema": "mockserver.cli.schema",
    "replay": "mockserver.cassettes.commands.replay",
    "record": "mockserver.cassettes.commands.record",
    "convert": "mockserver.cassettes.commands.convert",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot carry every character
    words = list(sys.argv[1:] if argv is None else argv)
    command: list[str] = []
    if words[:1] == ["run"] and "--" in words:
        words, command = words[: words.index("--")], words[words.index("--") + 1 :]
    # Only the command that was asked for is imported, to keep the start quick.
    parser = _parser(words[:1] if words and words[0] in _COMMANDS else _COMMANDS)
    args = parser.parse_args(words or ["--help"], argparse.Namespace(command=command))
    try:
        return int(args.run(args))
    except (CommandError, DocumentError) as error:
        note(f"chat-mock: {error}")
        return 2
    except KeyboardInterrupt:
        return 130


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"chat-mock {version('chat-conformance')}")
        parser.exit()


def _parser(names: Iterable[str]) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser("chat-mock", description=__doc__, formatter_class=layout)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = import_module(_COMMANDS[name])
        text = module.__doc__ or ""
        command = commands.add_parser(
            name, help=text.partition("\n")[0], description=text, formatter_class=layout
        )
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser
