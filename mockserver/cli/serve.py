"""Serve a script, and reload it when it changes.

Once it listens, the first line on stdout is OPENAI_BASE_URL=http://127.0.0.1:PORT/v1.

examples:
  chat-mock serve weather.yaml
  chat-mock serve --port 0                 # no script: tests mount their own over HTTP
  chat-mock serve load.yaml --workers 4    # several cores, for a script without state
"""

import argparse
from pathlib import Path

from mockserver.cli.listening import add_listen_options, serve_until_stopped
from mockserver.cli.program import CommandError
from mockserver.responders.scripted import ScriptResponder
from mockserver.responders.watched import WatchedScript
from mockserver.script.loading import load_script


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", nargs="?", type=Path, metavar="SCRIPT", help="a YAML or JSON script")
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes to run (default: 1)")
    add_listen_options(parser)


def execute(args: argparse.Namespace) -> int:
    if args.workers < 1:
        raise CommandError("--workers must be at least 1.")
    if args.workers > 1:
        from mockserver.cli.workers import serve_with_workers

        return serve_with_workers(args)
    if args.script is None:
        return serve_until_stopped(ScriptResponder(load_script({})), args)
    return serve_until_stopped(WatchedScript(args.script), args)
