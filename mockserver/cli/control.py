"""Serve a test runner's plugin, such as the npm package, which drives it over stdin and stdout.

Each line in is one JSON order, and each line out its answer. The first line out has the protocol's version
and the environment. It ends when stdin closes, so it cannot outlive the runner. Unlike the HTTP API it can
name files, since only the process that started it can reach it.
"""

import argparse
import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from mockserver.cli import relay
from mockserver.harness.mounting import SharedServer
from mockserver.harness.orders import Order
from mockserver.harness.remote import RemoteTests, shown
from mockserver.sweep.command import VARIABLE

VERSION = 2


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def execute(args: argparse.Namespace) -> int:
    orders, runner = sys.stdin.buffer, os.getppid()
    if VARIABLE in os.environ:
        answers = relay.relayed(orders, {"client": "control", "folder": str(Path.cwd()), "pid": runner})
    else:
        answers = serve(orders, RemoteTests(SharedServer(), runner))
    for answer in answers:
        print(answer.decode(), flush=True)
    return 0


def serve(lines: Iterable[bytes], tests: RemoteTests) -> Iterator[bytes]:
    orders = msgspec.json.Decoder(Order)
    with tests.server:
        yield _encoded({"version": VERSION, **tests.greeting()})
        for line in lines:
            try:
                yield _encoded(tests.obey(orders.decode(line)))
            except (ValueError, OSError) as error:  # A script, a cassette or an option has a mistake.
                yield _encoded({"error": shown(str(error))})


def _encoded(answer: object) -> bytes:
    return json.dumps(answer).encode()  # It is ASCII, since some readers also end a line at U+2028.
