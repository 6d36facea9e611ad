"""List the cases.

examples:
  chat-conformance list --suite portable
  chat-conformance list --case FN-7 --json
"""

import argparse

from conformance.commands import options
from conformance.corpus import load_corpus, select
from conformance.results.files import to_json
from conformance.versioned import FORMAT_VERSION
from mockserver.terminal import printable

_LISTED = ("id", "title", "level", "advice", "requirements", "features", "sources")


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    parser.add_argument(
        "--json", action="store_true", help="print them as a results file does, with no status"
    )


def execute(arguments: argparse.Namespace) -> int:
    cases = select(load_corpus(arguments.cases), arguments.suite, arguments.case)
    if arguments.json:
        listed = [{key: getattr(case, key) for key in _LISTED} for case in cases]
        print(to_json({"version": FORMAT_VERSION, "cases": listed}), end="")
        return 0
    width = max(len(case.id) for case in cases)
    for case in cases:
        print(printable(f"{case.id:<{width}}  {case.level:<8}  {case.title}"))
    return 0
