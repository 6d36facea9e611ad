"""Make reports from results files, merging the shards, suites and reruns of each implementation.

examples:
  chat-conformance report reference.json langchain.json --html report.html
  chat-conformance report shard-*.json --json whole.json --junit junit.xml
"""

import argparse
from pathlib import Path

from conformance.commands import options
from conformance.errors import NothingMeasured
from conformance.results import merge, read_results
from conformance.results.files import missing_shards, to_json
from conformance.results.tally import tally
from mockserver.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, nargs="+", metavar="RESULTS", help="files from `run --json`")
    options.add_reports(parser)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write one implementation's merged results")


def execute(arguments: argparse.Namespace) -> int:
    runs = merge(map(read_results, arguments.results))
    if arguments.json:
        if len(runs) > 1:
            raise NothingMeasured(
                f"--json writes one run, but these files make {len(runs)}. Files merge if they are of one "
                "implementation, version and settings, and share no case or only rerun some."
            )
        options.write_file(arguments.json, to_json(runs[0]))
    for run in runs:
        print(
            printable(f"{run.implementation.label}: {tally(run.cases)}. {missing_shards(run) or ''}".strip())
        )
    for path in options.write_reports(arguments, runs):
        print(printable(f"Wrote {path}"))
    return 0
