"""Rerun a command under every awkward host and fault, and report what it gets wrong.

The command must succeed as it stands. It is then run again for each variation (the same replies,
as other hosts put them) and each fault (a damaged reply). The exit status is 1 if a variation broke
it, or with --strict if it hung or passed damage on as if all were well.

examples:
  chat-mock sweep weather.yaml -- npm test
  chat-mock sweep -- npx vitest run   # its tests load their scripts with the npm package
  chat-mock sweep session.har --only gemini,cut-text --out found -- python app.py
"""

import argparse
import json
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from mockserver.cassettes import Replay, is_cassette
from mockserver.cli.control import serve
from mockserver.cli.program import CommandError
from mockserver.cli.relay import Relay
from mockserver.cli.replay_options import add_matching_options, matching
from mockserver.in_process import MockServer, Source
from mockserver.script.loading import read_script
from mockserver.sweep.changes import chosen
from mockserver.sweep.command import Command
from mockserver.sweep.judging import Finding, FirstRun, Sweep
from mockserver.sweep.report import Report, mark
from mockserver.sweep.traffic import Traffic
from mockserver.terminal import note, paint

_INTERRUPTED = 130


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [SCRIPT_OR_CASSETTE] -- COMMAND..."
    parser.add_argument("source", nargs="?", metavar="SCRIPT_OR_CASSETTE")
    names = partial(parser.add_argument, action="append", default=[], metavar="NAMES")
    names("--only", help="try only these, with commas between; also: variations, faults, all")
    names("--skip", help="leave these out")
    parser.add_argument("--strict", action="store_true", help="also fail on a bug under a fault")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write a script that reproduces each bug")
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="end a rerun after this long (default: 10, or five times the first run)",
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="shorten no list in the report")
    add_matching_options(parser)


def execute(args: argparse.Namespace) -> int:
    if not args.command:
        raise CommandError("name the command after --, as in: chat-mock sweep script.yaml -- npm test")
    if args.timeout is not None and not 0 < args.timeout <= 86_400:
        raise CommandError("--timeout takes a number of seconds, above 0 and up to a day.")
    try:
        changes = chosen(args.only, args.skip)
    except ValueError as error:
        raise CommandError(str(error)) from None
    source = _source(args)
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
    relay = Relay(partial(serve, swept=True))
    report = Report(
        partial(_rerun, args), partial(_use, args, relay), "--strict", args.strict, False, args.verbose
    )
    interrupted = False
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(relay), MockServer(keep_alive=False) as server:
            command = Command(args.command, server, source, relay.environment)
            sweep = Sweep(command, _first_run(command, server), args.timeout, bool(args.out))
            report.findings.extend(_with_progress(sweep.findings(changes), changes))
    except KeyboardInterrupt:
        interrupted = True
    finally:
        signal.signal(signal.SIGTERM, previous)
    report.conclude(args.out)
    print()
    for line, colour in report.lines(shutil.get_terminal_size((110, 24)).columns, interrupted):
        print(paint(line, colour, sys.stdout) if colour else line)
    if interrupted:
        return _INTERRUPTED
    if not report.judged:
        raise CommandError("nothing could be judged.")
    return int(report.fails)


def _source(args: argparse.Namespace) -> Callable[[], Source]:
    """Each run starts the replies afresh."""
    if args.source is None:
        return lambda: None
    if is_cassette(args.source):
        return partial(Replay, args.source, **matching(args))
    script = read_script(args.source)
    for warning in script.warnings:
        note(f"chat-mock: warning: {warning}")
    return lambda: script


def _first_run(command: Command, server: MockServer) -> FirstRun:
    traffic, started = Traffic(first=True), time.monotonic()
    note("Running the command as it stands.")
    with traffic.intercepting():
        outcome = command.run(None)
    if outcome.ending != "passed" or server.problems:
        output = (outcome.seen["stdout"] + outcome.seen["stderr"]).splitlines()[-30:]
        note("\n".join([*output, *server.problems]))
        raise CommandError("the command fails with nothing changed, so there is nothing to sweep.")
    if not traffic.requests:
        raise CommandError(
            "the command asked the mock for no reply. Does it read OPENAI_BASE_URL? "
            "For tests that use the chat_mock fixture, run pytest --chat-sweep."
        )
    return FirstRun([asked.conversation for asked in traffic.requests], time.monotonic() - started)


def _with_progress(findings: Iterator[Finding], changes: list[str]) -> Iterator[Finding]:
    for finding in findings:
        if finding.change:
            colour = mark(finding.verdict)[1]
            verdict = paint(finding.verdict, colour, sys.stderr) if colour else finding.verdict
            count = f"[{changes.index(finding.change) + 1:2}/{len(changes)}]"
            print(f"{count} {finding.change:<21}{verdict}", file=sys.stderr, flush=True)
        yield finding


def _rerun(args: argparse.Namespace, finding: Finding) -> str:
    options = [f"--{name}={value}" for name in ("ignore", "mask") for value in getattr(args, name)]
    flags = ("normalize_ids", "in_order", "no_repeat", "realtime", "strict")
    options += [f"--{name.replace('_', '-')}" for name in flags if getattr(args, name)]
    options += [f"--timeout={args.timeout:g}"] if args.timeout else []
    source = [args.source] if args.source else []
    return shlex.join(
        ["chat-mock", "sweep", *source, "--only", finding.change, *options, "--", *args.command]
    )


def _use(args: argparse.Namespace, relay: Relay, _: Finding, script: Path) -> str:
    if relay.was_used:
        return f"Load it in the test, after any other script: mock.load({json.dumps(str(script))})"
    return shlex.join(["chat-mock", "run", str(script), "--", *args.command])
