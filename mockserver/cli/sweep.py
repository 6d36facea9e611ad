"""Rerun a command under every awkward host and fault, and report what it gets wrong.

The command must succeed as it stands. It is then run again for each variation (the same replies,
as other hosts put them) and each fault (a damaged reply). The exit status is 1 if a bug can happen
on the host that the app names, or a variation broke it. With --strict, anything short of a pass fails.

examples:
  chat-mock sweep weather.yaml -- npm test
  chat-mock sweep -- npx vitest run   # its tests use nock, msw or the npm package
  chat-mock sweep session.har --only gemini,cut-text --out found -- python app.py
"""

import argparse
import json
import shlex
import shutil
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from mockserver.cassettes import Replay, is_cassette
from mockserver.cli.control import serve
from mockserver.cli.program import CommandError
from mockserver.cli.relay import Relay
from mockserver.cli.replay_options import add_matching_options, matching
from mockserver.harness.mounting import SharedServer
from mockserver.harness.remote import RemoteTests, Swept, shown
from mockserver.in_process import MockServer, Source
from mockserver.script.loading import read_script
from mockserver.sweep.command.running import Command
from mockserver.sweep.command.sweeping import Plan, sweep_tests
from mockserver.sweep.findings import Coverage, Result
from mockserver.sweep.names import chosen
from mockserver.sweep.reports import Report, ReportOptions, mark
from mockserver.sweep.traffic import Traffic
from mockserver.terminal import note, paint

_LEAST_SECONDS, _SLOWER = 10, 5
_INTERRUPTED = 130


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [SCRIPT_OR_CASSETTE] -- COMMAND..."
    parser.add_argument("source", nargs="?", metavar="SCRIPT_OR_CASSETTE")
    names = partial(parser.add_argument, action="append", default=[], metavar="NAMES")
    names("--only", help="try only these, with commas between; also: variations, faults, all")
    names("--skip", help="leave these out")
    parser.add_argument("--strict", action="store_true", help="also fail on what could not be judged")
    parser.add_argument(
        "--exhaustive", action="store_true", help="sweep every test, even one that takes another's path"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the findings as JSON")
    parser.add_argument("--known", type=Path, metavar="FILE", help="fail only on findings not in FILE")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write a script that reproduces each bug")
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="end a rerun after this long (default: 10, or five times the first run)",
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="give the reason for every verdict")
    add_matching_options(parser)


def execute(args: argparse.Namespace) -> int:
    if not args.command:
        raise CommandError("name the command after --, as in: chat-mock sweep script.yaml -- npm test")
    if args.timeout is not None and not 0 < args.timeout <= 86_400:
        raise CommandError("--timeout takes a number of seconds, above 0 and up to a day.")
    chosen_options = {name: getattr(args, name) for name in ("strict", "verbose", "json", "known", "out")}
    try:
        changes = chosen(args.only, args.skip)
        rerun, use = partial(_rerun, args), partial(_use, args)
        report = Report(ReportOptions(rerun=rerun, use=use, of_tests=False, **chosen_options))
    except ValueError as error:
        raise CommandError(str(error)) from None
    interrupted = False
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _sweep(args, changes, report)
    except KeyboardInterrupt:
        interrupted = True
    finally:
        signal.signal(signal.SIGTERM, previous)
    report.finish(interrupted)
    print()
    for line, colour in report.lines(shutil.get_terminal_size((110, 24)).columns):
        print(paint(line, colour, sys.stdout) if colour else line)
    for line in report.annotations():
        print(line)
    if interrupted:
        return _INTERRUPTED
    if not report.judged:
        raise CommandError("nothing could be judged.")
    return int(report.fails)


def _sweep(args: argparse.Namespace, changes: list[str], report: Report) -> None:
    def control(lines: Iterable[bytes], hello: dict[str, Any]) -> Iterator[bytes]:
        swept: Swept = "rerun" if command.is_rerun else "first run"
        tests = RemoteTests(SharedServer(), hello["pid"], Path(hello["folder"]), swept)
        command.watch(tests.server)
        return serve(lines, tests)

    def preload(lines: Iterable[bytes], _hello: dict[str, Any]) -> Iterator[bytes]:
        return command.hooks.for_preload(lines)

    source = _source(args)
    note("Running the command as it stands.")
    with (
        closing(Relay({"control": control, "preload": preload})) as relay,
        MockServer(keep_alive=False) as server,
    ):
        command = Command(args.command, server, source, relay.address)
        try:
            traffic, seconds = _first_run(command, server)
            limit = args.timeout or round(max(_LEAST_SECONDS, _SLOWER * seconds))
            plan = Plan(changes, limit, bool(args.out), args.exhaustive)
            for news in _with_progress(sweep_tests(command, traffic, plan), changes):
                report.add(news)
        finally:
            for line in command.folder.close():
                note(shown(f"chat-mock: {line}"))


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


def _first_run(command: Command, server: MockServer) -> tuple[dict[str, Traffic], float]:
    ended, traffic = command.first_run()
    if live := command.hooks.live:
        note(shown("\n".join(f"{test or 'It'} called {host}." for test, host in live.items())))
        raise CommandError("a rerun may call no real host. Mock these requests, or leave their tests out.")
    if ended.status or server.problems:
        note(shown("\n".join([*ended.text.strip().splitlines()[-30:], *server.problems])))
        raise CommandError("the command fails with nothing changed, so there is nothing to sweep.")
    if not traffic:
        raise CommandError(
            "the command made no model request that the sweep could see. It sees those that take the mock's "
            "base URL from the environment, and in Node all that go through `fetch`. For Python's tests, "
            "run pytest --chat-sweep."
        )
    return traffic, ended.seconds


def _with_progress(all_news: Iterator[Result | Coverage], changes: list[str]) -> Iterator[Result | Coverage]:
    test = None
    for news in all_news:
        if isinstance(news, Result) and news.change:
            if news.test != test:
                print(shown(f"Sweeping {(test := news.test)}"), file=sys.stderr)
            colour = mark(news.verdict)[1]
            verdict = paint(news.verdict, colour, sys.stderr) if colour else news.verdict
            count = f"[{changes.index(news.change) + 1:2}/{len(changes)}]"
            print(f"{count} {news.change:<21}{verdict}", file=sys.stderr, flush=True)
        yield news


def _rerun(args: argparse.Namespace, result: Result) -> str:
    options = [f"--{name}={value}" for name in ("ignore", "mask") for value in getattr(args, name)]
    flags = ("normalize_ids", "in_order", "no_repeat", "realtime", "strict", "exhaustive")
    options += [f"--{name.replace('_', '-')}" for name in flags if getattr(args, name)]
    options += [f"--timeout={args.timeout:g}"] if args.timeout else []
    source = [args.source] if args.source else []
    only = ["--only", result.change] if result.change else []
    return shlex.join(["chat-mock", "sweep", *source, *only, *options, "--", *args.command])


def _use(args: argparse.Namespace, _: Result, script: Path) -> str:
    if args.source is None:
        path = json.dumps(str(script.absolute()))
        return f"Load it in a test that has useChatMock(), after any other script: mock.load({path})"
    return shlex.join(["chat-mock", "run", str(script.absolute()), "--", *args.command])
