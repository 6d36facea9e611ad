"""The `chat-conformance` command."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version

from conformance.commands import check_adapter, export, list_cases, report, run, serve, show
from conformance.errors import NothingMeasured
from conformance.reports.explanation import stderr_lines
from conformance.runner import AdapterFault
from mockserver.documents import DocumentError
from mockserver.terminal import printable

_COMMANDS = {
    "run": run,
    "list": list_cases,
    "show": show,
    "serve": serve,
    "export": export,
    "report": report,
    "check-adapter": check_adapter,
}
_EXAMPLES = """examples:
  chat-conformance run                                         both suites on the reference
  chat-conformance run --suite portable --adapter langchain    a bundled framework
  chat-conformance run --suite portable -- node adapter.mjs    your own implementation
  chat-conformance show autogen/inbound/own-text               one case explained
"""
_NOTHING_MEASURED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    description = "Judge a Chat Completions client or agent, offline, against a strict mock."
    parser = argparse.ArgumentParser("chat-conformance", None, description, _EXAMPLES, formatter_class=layout)
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('chat-conformance')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        summary, _, examples = (module.__doc__ or "").partition("\n\n")
        command = subparsers.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=examples,
            formatter_class=layout,
            allow_abbrev=False,
        )
        command.set_defaults(execute=module.execute)
        module.configure(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args((sys.argv[1:] if argv is None else argv) or ["--help"])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Adapters run in process groups of their own, so SIGTERM must unwind like Ctrl-C to end them.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(arguments.execute(arguments))
    except AdapterFault as fault:
        return _refuse(str(fault), *stderr_lines(fault.stderr))
    except (NothingMeasured, DocumentError) as error:
        return _refuse(*str(error).splitlines())
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return _PIPE_CLOSED
    except OSError as error:
        return _refuse(
            f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        )
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, previous)


def _refuse(first: str, *more: str) -> int:
    for line in (f"chat-conformance: {first}", *more):
        print(printable(line), file=sys.stderr)
    return _NOTHING_MEASURED
