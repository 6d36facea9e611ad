"""Print the JSON Schema of scripts, for editors.

examples:
  chat-mock schema > script.schema.json
"""

import argparse

from mockserver.script.format import schema_text


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def execute(args: argparse.Namespace) -> int:
    print(schema_text(), end="")
    return 0
