"""What a command says on stderr."""

import sys

from mockserver.terminal import printable


class CommandError(Exception):
    """Ends the command with one line and exit status 2."""


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)
