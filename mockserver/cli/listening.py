"""What the commands that serve have in common: the address, the token, the first line and the log."""

import argparse
import errno
import gc
import os
import socket
import sys
import time
from contextlib import suppress

from mockserver.apis import VENDORS
from mockserver.cli.program import CommandError
from mockserver.core.exchange import Responder
from mockserver.server.app import App, is_loopback
from mockserver.server.entry import Entry
from mockserver.server.mounts import Mounts
from mockserver.server.running import Server, listen, origin_of
from mockserver.terminal import note, paint, printable

DEFAULT_PORT = 8090

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's default, a burst of streams is mostly collections
_COLOURS = {"answered": "green", "rejected": "red", "unmatched": "yellow"}


def add_listen_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("listening")
    group.add_argument(
        "--port",
        type=_port,
        default=DEFAULT_PORT,
        metavar="N",
        help="0 picks a free one (default: %(default)s)",
    )
    group.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    group.add_argument(
        "--token", help="what /_mock/ demands (default: $CHAT_MOCK_TOKEN; off loopback, a random one)"
    )
    group.add_argument("--log", action="store_true", help="log each request, even if stderr is no terminal")
    group.add_argument("--quiet", action="store_true", help="log no requests")


def serve_until_stopped(responder: Responder, args: argparse.Namespace) -> int:
    listener = open_listener(args)
    chosen = args.token or os.environ.get("CHAT_MOCK_TOKEN") or None
    made = None if chosen else token_needed_at(listener.getsockname()[0])
    logged = not args.quiet and (args.log or sys.stderr.isatty())
    server = Server(App(Mounts(responder, _log if logged else None), chosen or made), listener)

    def started() -> None:
        announce(listener)
        if logged or made:
            query = f"?token={made}" if made else "?token=YOUR_TOKEN" if chosen else ""
            note(f"Inspector: {origin_of(listener)}/_mock/{query}")
        gc.freeze()  # what is loaded now stays, so the collector need not visit it again
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    server.on_start = started
    server.run_until_signalled()
    return 0


def token_needed_at(address: str) -> str | None:
    return None if is_loopback(address) else os.urandom(16).hex()


def open_listener(args: argparse.Namespace) -> socket.socket:
    _allow_many_connections()
    try:
        return listen(args.host, args.port)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"port {args.port} is in use. Choose another, or let --port 0 pick one."
            ) from None
        raise CommandError(f"cannot listen on {args.host}:{args.port}: {error}") from None


def announce(listener: socket.socket) -> None:
    vendor = VENDORS[0]
    print(f"{vendor.base_url_variables[0]}={origin_of(listener)}{vendor.base_path}", flush=True)


def _allow_many_connections() -> None:
    """The usual soft limit of 256 or 1,024 open files is too low for a load test."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, hard if hard > 0 else 10_240), hard))


def _log(entry: Entry) -> None:
    clock = time.strftime("%H:%M:%S", time.localtime(entry.time))
    lines = [(entry.summary(), _COLOURS[entry.outcome])]
    lines += [(f"warning: {warning}", "yellow") for warning in entry.warnings]
    with suppress(OSError):  # a closed log must not stop the answers
        for text, colour in lines:
            line = printable(text).replace("\n", "\\n")
            print(clock, paint(line, colour, sys.stderr), file=sys.stderr, flush=True)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)
