"""Turn recordings into an editable script that gives the same answers.

examples:
  chat-mock convert weather.yaml
  chat-mock convert session.har --output script.yaml --exact
"""

import argparse
import sys
from pathlib import Path

from mockserver import limits
from mockserver.cassettes.converting import convert
from mockserver.cassettes.reading import read_library
from mockserver.cli.program import CommandError
from mockserver.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cassettes", nargs="+", metavar="CASSETTE", help="a file, or a folder of them")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="a new file; default: standard output"
    )
    parser.add_argument("--exact", action="store_true", help="keep each body byte for byte, ids included")


def execute(args: argparse.Namespace) -> int:
    conversion = convert(read_library(args.cassettes).interactions, exact=args.exact)
    for line in conversion.left_out:
        note(f"Left out {line}")
    if not (conversion.rules or conversion.embeddings):
        raise CommandError("Nothing here can be turned into a script.")
    script = conversion.text.encode()
    if len(script) > limits.DOCUMENT_BYTES:
        limit = limits.DOCUMENT_BYTES // limits.MB
        raise CommandError(f"The script would pass the limit of {limit} MB. Convert fewer files at a time.")
    if args.output is None:
        sys.stdout.buffer.write(script)
        return 0
    try:
        with args.output.open("xb") as file:
            file.write(script)
    except FileExistsError:
        raise CommandError(f"{args.output} already exists. Remove it, or name another file.") from None
    except OSError as error:
        raise CommandError(f"{args.output}: {error.strerror}") from None
    return 0
