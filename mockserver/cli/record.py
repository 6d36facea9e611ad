"""Forward requests to a real server, and record them in a VCR.py cassette.

Clients keep using their own key. It is forwarded, and never written down.

examples:
  chat-mock record weather.yaml --upstream https://api.openai.com/v1
  chat-mock record weather.yaml --upstream http://127.0.0.1:11434/v1 --append
"""

import argparse
from pathlib import Path

from mockserver.cassettes.reading import recorded_in
from mockserver.cassettes.recording.recorder import Recorder
from mockserver.cli.listening import add_listen_options, serve_until_stopped
from mockserver.cli.program import CommandError
from mockserver.cli.replay_options import add_matching_options, matching, report_unplayed
from mockserver.terminal import note

_LINGER_SECONDS = 1.0  # Ctrl-C should not wait for a long stream


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cassette", type=Path, metavar="CASSETTE", help="the YAML file to write")
    parser.add_argument("--upstream", required=True, metavar="URL", help="the real server's base URL")
    existing = parser.add_mutually_exclusive_group()
    for mode, meaning in {
        "append": "replay what the cassette has, and record only what is new",
        "update": "as --append, and on stopping drop the recordings that were not played",
        "overwrite": "replace the cassette on stopping, unless a request ended in an error",
    }.items():
        existing.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=meaning)
    parser.set_defaults(mode="create")
    add_listen_options(parser)
    add_matching_options(parser)


def execute(args: argparse.Namespace) -> int:
    if args.mode == "create" and recorded_in(args.cassette):
        raise CommandError(f"{args.cassette} already exists. Add --append, --update or --overwrite.")
    recorder = Recorder(
        args.cassette, args.upstream, mode=args.mode, linger=_LINGER_SECONDS, **matching(args)
    )
    recorder.create_file()
    status = serve_until_stopped(recorder, args)
    report_unplayed(recorder.unused())
    note(f"Recorded in {args.cassette}: {recorder.recorded}")
    if args.mode == "update":
        note(f"Dropped as not played: {recorder.dropped}")
    if recorder.failures:
        note(f"Failures: {len(recorder.failures)}")
    return status or int(bool(recorder.failures))
