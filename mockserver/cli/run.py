"""Run a command against a script or a recording.

The command gets OPENAI_BASE_URL and a dummy OPENAI_API_KEY. The exit status is the command's own
if it fails, or 1 if a request was rejected or unmatched.

examples:
  chat-mock run weather.yaml -- python app.py
  chat-mock run session.har --ignore user -- npm test
"""

import argparse
import os
import shutil
import signal
import subprocess

from mockserver.cassettes import Replay, is_cassette
from mockserver.cli.program import CommandError
from mockserver.cli.replay_options import add_matching_options, matching
from mockserver.in_process import MockServer
from mockserver.script.loading import load_script
from mockserver.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] SCRIPT_OR_CASSETTE -- COMMAND..."
    parser.add_argument("source", metavar="SCRIPT_OR_CASSETTE")
    parser.add_argument("--fail-unused", action="store_true", help="also fail if a reply was never given")
    add_matching_options(parser)


def execute(args: argparse.Namespace) -> int:
    if not args.command:
        raise CommandError("name the command after --, as in: chat-mock run script.yaml -- python app.py")
    source = Replay(args.source, **matching(args)) if is_cassette(args.source) else load_script(args.source)
    with MockServer(source) as mock:
        status = _wait_for(args.command, {**os.environ, **mock.environment})
    for problem in mock.problems:
        note(f"chat-mock: {problem}")
    if unused := mock.unused_replies:
        note(f"chat-mock: {len(unused)} never given: {', '.join(unused[:20])}")
    return status or int(bool(mock.problems or (args.fail_unused and unused)))


def _wait_for(command: list[str], environment: dict[str, str]) -> int:
    try:
        # `which` finds npm.cmd on Windows, which Popen alone would not.
        process = subprocess.Popen([shutil.which(command[0]) or command[0], *command[1:]], env=environment)
    except OSError as error:
        raise CommandError(f"cannot run {command[0]}: {error.strerror}.") from None
    previous = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    try:
        status = process.wait()
    except KeyboardInterrupt:
        process.terminate()
        process.wait()
        raise
    finally:
        signal.signal(signal.SIGTERM, previous)
    return status if status >= 0 else 128 - status
