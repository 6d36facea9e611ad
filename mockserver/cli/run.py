"""Run a command against a script or a recording.

The command gets the mock's base URL and a dummy key in its environment. The exit status is the
command's own if it fails. Otherwise it is 1 if a request was rejected or unmatched, if no request
came, if an ordered reply was never given, or if a reply was one that no model would give.

examples:
  chat-mock run weather.yaml -- python app.py
  chat-mock run session.har --ignore user -- npm test
"""

import argparse
import os
import signal

from mockserver.apis import VENDORS
from mockserver.cassettes import Replay, is_cassette
from mockserver.cli.program import CommandError
from mockserver.cli.replay_options import add_matching_options, matching
from mockserver.harness.mounting import JudgedMount
from mockserver.harness.outcome import verdict
from mockserver.in_process import MockServer
from mockserver.processes import Child
from mockserver.redaction import redact
from mockserver.script.loading import read_script
from mockserver.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] SCRIPT_OR_CASSETTE -- COMMAND..."
    parser.add_argument("source", metavar="SCRIPT_OR_CASSETTE")
    parser.add_argument("--allow-unused", action="store_true", help="pass with replies or a script unused")
    parser.add_argument("--fail-unused", "--fail-warnings", action="store_true", help="(the default)")
    parser.add_argument("--keep-alive", action="store_true", help="let clients reuse their connections")
    add_matching_options(parser)


def execute(args: argparse.Namespace) -> int:
    if not args.command:
        raise CommandError("name the command after --, as in: chat-mock run script.yaml -- python app.py")
    source = Replay(args.source, **matching(args)) if is_cassette(args.source) else read_script(args.source)
    with MockServer(keep_alive=args.keep_alive) as server:
        mount = JudgedMount(server, server.mounted)
        mount.load(source)
        status = _wait_for(args.command, mount.environment | _telemetry_off())
    failures, _ = verdict(mount, passed=not status, allow_unused=args.allow_unused)
    for failure in failures:
        note(f"chat-mock: {redact(failure)}")
    return status or int(bool(failures))


def _telemetry_off() -> dict[str, str]:
    """Traces go to the vendor whatever the base URL is. A variable that the user has set stays."""
    return {name: os.getenv(name, value) for each in VENDORS for name, value in each.telemetry_off.items()}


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
