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
from mockserver.sweep.command import Command
from mockserver.sweep.findings import Coverage, Result
from mockserver.sweep.judging import Sweep
from mockserver.sweep.names import chosen
from mockserver.sweep.reports import Report, ReportOptions, mark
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
    rerun, use = partial(_rerun, args), partial(_use, args, relay)
    report = Report(
        ReportOptions(
            rerun=rerun, use=use, strict=args.strict, verbose=args.verbose, out=args.out, of_tests=False
        )
    )
    interrupted = False
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(relay), MockServer(keep_alive=False) as server:
            command = Command(args.command, server, source, relay.environment)
            sweep = Sweep(command, args.timeout or 60, bool(args.out))
            if failure := sweep.start():
                raise CommandError(f"the command fails with nothing changed: {failure}")
            for result in _with_progress(sweep.results(changes), changes):
                report.add(result)
            report.add(Coverage(command.name, "swept"))
    except KeyboardInterrupt:
        interrupted = True
    finally:
        signal.signal(signal.SIGTERM, previous)
    report.finish(interrupted)
    print()
    for line, colour in report.lines(shutil.get_terminal_size((110, 24)).columns):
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


def _with_progress(findings: Iterator[Result], changes: list[str]) -> Iterator[Result]:
    for finding in findings:
        if finding.change:
            colour = mark(finding.verdict)[1]
            verdict = paint(finding.verdict, colour, sys.stderr) if colour else finding.verdict
            count = f"[{changes.index(finding.change) + 1:2}/{len(changes)}]"
            print(f"{count} {finding.change:<21}{verdict}", file=sys.stderr, flush=True)
        yield finding


def _rerun(args: argparse.Namespace, finding: Result) -> str:
    options = [f"--{name}={value}" for name in ("ignore", "mask") for value in getattr(args, name)]
    flags = ("normalize_ids", "in_order", "no_repeat", "realtime", "strict")
    options += [f"--{name.replace('_', '-')}" for name in flags if getattr(args, name)]
    options += [f"--timeout={args.timeout:g}"] if args.timeout else []
    source = [args.source] if args.source else []
    return shlex.join(
        ["chat-mock", "sweep", *source, "--only", finding.change, *options, "--", *args.command]
    )


def _use(args: argparse.Namespace, relay: Relay, _: Result, script: Path) -> str:
    if relay.was_used:
        return f"Load it in the test, after any other script: mock.load({json.dumps(str(script))})"
    return shlex.join(["chat-mock", "run", str(script), "--", *args.command])
