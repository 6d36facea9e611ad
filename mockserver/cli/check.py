"""Validate scripts, and warn of rules that can never answer.

The exit status is 2 if a script has a mistake. With --strict it is 1 if there is a warning.

examples:
  chat-mock check weather.yaml
  chat-mock check --strict scripts/*.yaml
"""

import argparse

from mockserver.script.loading import ScriptError, read_script
from mockserver.terminal import note, printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scripts", nargs="+", metavar="SCRIPT")
    parser.add_argument("--strict", action="store_true", help="fail on a warning")


def execute(args: argparse.Namespace) -> int:
    return max([_check(path, args.strict) for path in args.scripts])


def _check(path: str, strict: bool) -> int:
    try:
        script = read_script(path)
    except ScriptError as error:
        note(str(error))
        return 2
    warnings = script.dead_rules()
    for warning in warnings:
        print(printable(f"warning: {warning}"))
    verdict = "fails --strict" if strict and warnings else "valid"
    count = len(script.book.rules)
    print(printable(f"{path}: {verdict}, {count} rule{'s' * (count != 1)}"))
    return int(strict and bool(warnings))
