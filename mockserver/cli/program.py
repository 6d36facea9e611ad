"""What `chat-mock` and `chat-conformance` have in common: commands, help, and how a run ends."""

import argparse
import io
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

from mockserver.documents import DocumentError
from mockserver.terminal import note

_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


class CommandError(Exception):
    """Ends the command with its message and exit status 2."""


@dataclass(frozen=True)
class Program:
    name: str
    description: str
    commands: Mapping[str, str]
    """Each command's module, which has `configure(parser)`, `execute(args)` and its help as a docstring."""

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        # Only the command that was asked for is imported, to keep the start quick.
        asked = words[:1] if words and words[0] in self.commands else self.commands
        return self._parser(asked).parse_args(words or ["--help"])

    def execute(self, args: argparse.Namespace) -> int:
        """Run the parsed command, and give its exit status."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return int(args.execute(args))
        except (CommandError, DocumentError) as error:
            return self.fail(str(error))
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
            return _PIPE_CLOSED
        except OSError as error:
            cause = error.strerror or str(error)
            return self.fail(f"{error.filename}: {cause}" if error.filename else cause)
        except KeyboardInterrupt:
            return _INTERRUPTED

    def fail(self, message: str) -> int:
        note(f"{self.name}: {message}")
        return _FAILED

    def _parser(self, names: Iterable[str]) -> argparse.ArgumentParser:
        layout = argparse.RawDescriptionHelpFormatter
        parser = argparse.ArgumentParser(self.name, description=self.description, formatter_class=layout)
        parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
        commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
        for name in names:
            module = import_module(self.commands[name])
            text = module.__doc__ or ""
            command = commands.add_parser(
                name,
                help=text.partition("\n")[0],
                description=text,
                formatter_class=layout,
                allow_abbrev=False,
            )
            module.configure(command)
            command.set_defaults(execute=module.execute)
        return parser


class _Version(argparse.Action):
    """argparse's own action wants the version at every start, and looking it up is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"{parser.prog} {version('chat-conformance')}")
        parser.exit()
