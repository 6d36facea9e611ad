"""Serve recorded traffic: VCR.py, Ruby VCR, go-vcr, nock, HAR, httpmock or .NET test-proxy files.

examples:
  chat-mock replay weather.yaml
  chat-mock replay tests/cassettes/ session.har --port 8000
  chat-mock replay weather.yaml --ignore user --normalize-ids
"""

import argparse

from mockserver.cassettes.replay.player import Replay
from mockserver.cli.listening import add_listen_options, serve_until_stopped
from mockserver.cli.replay_options import add_matching_options, matching, report_unplayed
from mockserver.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cassettes", nargs="+", metavar="CASSETTE", help="a file, or a folder of them")
    add_listen_options(parser)
    add_matching_options(parser)


def execute(args: argparse.Namespace) -> int:
    replay = Replay(*args.cassettes, **matching(args))
    for file in replay.skipped:
        note(f"Skipped {file}: not a cassette")
    status = serve_until_stopped(replay, args)
    report_unplayed(replay.unused())
    return status
