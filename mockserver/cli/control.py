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
from typing import Any

import msgspec

from mockserver.cassettes import Replay, is_cassette
from mockserver.cli import relay
from mockserver.harness.conversation import conversation
from mockserver.harness.mounting import SharedServer
from mockserver.in_process import Mount
from mockserver.script.loading import read_script
from mockserver.terminal import printable

VERSION = 1

Json = dict[str, Any]


class Begin(msgspec.Struct, tag="begin"):
    label: str


class Matching(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    ignore: list[str] = []
    mask: list[str] = []
    normalize_ids: bool = False
    in_order: bool = False
    repeat: bool = True
    realtime: bool = False


class Load(msgspec.Struct, tag="load"):
    source: str | Json
    matching: Matching = msgspec.field(default_factory=Matching)


class Look(msgspec.Struct, tag="look"):
    pass


class End(msgspec.Struct, tag="end"):
    pass


class Strays(msgspec.Struct, tag="strays"):
    """Asks for the requests that came while no test had a mount, since it last asked."""


Order = Begin | Load | Look | End | Strays


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def execute(args: argparse.Namespace) -> int:
    orders = sys.stdin.buffer
    for answer in relay.relayed(orders) if relay.VARIABLE in os.environ else serve(orders, Path()):
        print(answer.decode(), flush=True)
    return 0


def serve(lines: Iterable[bytes], folder: Path, swept: bool = False) -> Iterator[bytes]:
    orders = msgspec.json.Decoder(Order)
    with SharedServer() as server:
        tests = _Tests(server, folder, swept)
        yield _encoded({"version": VERSION, "environment": server.session_environment()})
        for line in lines:
            try:
                yield _encoded(tests.obey(orders.decode(line)))
            except (ValueError, OSError) as error:  # a mistake in a script, cassette or option
                yield _encoded({"error": printable(str(error))})


class _Tests:
    def __init__(self, server: SharedServer, folder: Path, swept: bool) -> None:
        self._server = server
        self._folder = folder
        self._swept = swept
        self._mount: Mount = server  # the running test's

    def obey(self, order: Order) -> Json:
        match order:
            case Begin():
                self._mount = self._server.mount_for_test(None, order.label)
                return self._place()
            case Load():
                left = [
                    f"load() replaced a script with replies that were never given: {each}"
                    for each in self._mount.unused_replies[:1]
                ]
                warnings = self._load(order.source, order.matching)
                count = self._mount.request_count
                return self._place() | {"warnings": warnings, "left_behind": left, "request_count": count}
            case Look():
                return self._journal()
            case End():
                return self._end()
            case Strays():
                return {"problems": [printable(line) for line in self._server.new_problems()]}

    def _place(self) -> Json:
        return {"base_url": self._mount.base_url, "environment": self._mount.environment}

    def _load(self, source: str | Json, matching: Matching) -> list[str]:
        if self._swept and isinstance(source, str):
            source = str(self._folder / source)
        if isinstance(source, str) and is_cassette(source):
            self._mount.load(Replay(source, **msgspec.structs.asdict(matching)))
            return []
        script = read_script(source)
        if matching != Matching():
            raise ValueError("options for matching apply to a cassette, and this is a script.")
        self._mount.load(script)
        return [printable(warning) for warning in script.warnings]

    def _journal(self) -> Json:
        mount = self._mount
        return {
            "requests": [entry.to_json() for entry in mount.requests],
            "problems": mount.problems,
            "warnings": mount.warnings,
            "unused_replies": mount.unused_replies,
        }

    def _end(self) -> Json:
        mount, self._mount = self._mount, self._server
        mount.close()
        return {
            "request_count": mount.request_count,
            "saw_no_request": getattr(mount, "expects_request", False) and not mount.request_count,
            "problems": [printable(line) for line in mount.problems],
            "unused": [f"never given: {reply}" for reply in mount.unused_replies],
            "warnings": [printable(line) for line in dict.fromkeys(mount.warnings)],
            # It would show the damage in the runner's output, as if the app had noticed.
            "conversation": "" if self._swept else conversation(mount),
        }


def _encoded(answer: Json) -> bytes:
    return json.dumps(answer).encode()  # in ASCII: some readers also end a line at U+2028
