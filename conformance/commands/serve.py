"""Serve one case's script, to try a client on it by hand.

example:
  chat-conformance serve autogen/streams/interleaved-calls --port 8000
"""

import argparse
import contextlib
import time

import msgspec

from conformance.commands import options
from conformance.corpus import load_corpus
from conformance.errors import NothingMeasured
from conformance.runner import job_for
from mockserver import MockServer
from mockserver.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    port = options.number_between(int, 0, 65535)
    parser.add_argument("--port", type=port, default=0, help="default: a free one")
    options.add_own_cases(parser)


def execute(arguments: argparse.Namespace) -> int:
    case = load_corpus(arguments.cases).case(arguments.id)
    mock = MockServer(case.script, port=arguments.port)
    try:
        mock.start()
    except OSError as error:
        raise NothingMeasured(f"cannot listen on port {arguments.port}: {error.strerror}") from error
    with mock, contextlib.suppress(KeyboardInterrupt):
        print(f"OPENAI_BASE_URL={mock.base_url}")
        print(printable(f"{case.id}: {case.title}"))
        print(f"Requests appear at {mock.base_url.removesuffix('/v1')}/_mock/. Ctrl-C stops the server.")
        print("An adapter would be sent this line:")
        print(msgspec.json.encode(job_for(case, mock.base_url, 1)).decode(), flush=True)
        while True:
            time.sleep(60)
    return 0
