"""Run a command against a script or a recording.

The command gets OPENAI_BASE_URL and a dummy OPENAI_API_KEY. The exit status is the command's own
if it fails, or 1 if a request was rejected or unmatched. Doubts, such as a reply that no model
would give or a run that made no request, are warnings.

examples:
  chat-mock run weather.yaml -- python app.py
  chat-mock run session.har --ignore user -- npm test
"""

import argparse
import signal

from mockserver.cassettes import Replay, is_cassette
from mockserver.cli.program import CommandError
from mockserver.cli.replay_options import add_matching_options, matching
from mockserver.harness.outcome import reply_warnings, saw_no_request
from mockserver.in_process import MockServer
from mockserver.processes import Child
from mockserver.script.loading import Script, read_script
from mockserver.terminal import note

_NO_REQUEST = (
    "no request reached the mock. If the command called a model, it went elsewhere: look for a base URL "
    "in its code or settings, or pass it OPENAI_BASE_URL."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] SCRIPT_OR_CASSETTE -- COMMAND..."
    parser.add_argument("source", metavar="SCRIPT_OR_CASSETTE")
    parser.add_argument("--fail-unused", action="store_true", help="also fail if a reply was never given")
    parser.add_argument("--fail-warnings", action="store_true", help="also fail if there is a warning")
    parser.add_argument("--keep-alive", action="store_true", help="let clients reuse their connections")
    add_matching_options(parser)


def execute(args: argparse.Namespace) -> int:
    if not args.command:
        raise CommandError("name the command after --, as in: chat-mock run script.yaml -- python app.py")
    source = Replay(args.source, **matching(args)) if is_cassette(args.source) else read_script(args.source)
    at_load = source.warnings if isinstance(source, Script) else []
    _warn(at_load)
    with MockServer(source, keep_alive=args.keep_alive) as mock:
        status = _wait_for(args.command, mock.environment)
    for problem in mock.problems:
        note(f"chat-mock: {problem}")
    if unused := mock.unused_replies:
        note(f"chat-mock: {len(unused)} never given: {', '.join(unused[:20])}")
    at_end = [_NO_REQUEST] if saw_no_request(mock) else reply_warnings(mock)
    _warn(at_end)
    failed = mock.problems or (args.fail_unused and unused) or (args.fail_warnings and (at_load or at_end))
    return status or int(bool(failed))


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        note(f"chat-mock: warning: {warning}")


def _wait_for(command: list[str], environment: dict[str, str]) -> int:
    try:
        process = Child(command, environment, foreground=True)
    except OSError as error:
        raise CommandError(f"cannot run {command[0]}: {error.strerror}.") from None
    previous = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    try:
        status = process.wait()
    except KeyboardInterrupt:
        process.stop(grace=None)
        raise
    finally:
        signal.signal(signal.SIGTERM, previous)
    return status if status >= 0 else 128 - status
