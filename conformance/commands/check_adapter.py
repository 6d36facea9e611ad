"""Check that an adapter speaks the protocol and does what it declares, before any case is run.

example:
  chat-conformance check-adapter -- node adapter.mjs
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from conformance.commands import options
from conformance.corpus import Corpus
from conformance.errors import unknown
from conformance.protocol.assistant import LIMITS
from conformance.protocol.features import FEATURES
from conformance.protocol.wire import Greeting
from conformance.reports.explanation import explanation
from conformance.reports.terminal import Terminal
from conformance.runner.adapter import Adapter
from conformance.runner.one_case import run_case, unsupported
from mockserver import MockServer

PROBES = Path(__file__).parent / "probes"
_EXIT_SECONDS = 10  # a large framework on a busy machine takes several to unload

Check = tuple[str, list[str]]  # what was checked, and what is wrong


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_adapter(parser)


def execute(arguments: argparse.Namespace) -> int:
    adapter = Adapter(options.chosen_adapter(arguments).command, arguments.timeout)
    terminal, failed = Terminal(), False
    try:
        for title, problems in _checks(adapter):
            failed |= bool(problems)
            terminal.say(f"{'FAIL' if problems else 'ok  '}  {title}", "red" if problems else "")
            for problem in problems:
                terminal.say(f"        {problem}")
    finally:
        adapter.close()
    return int(failed)


def _checks(adapter: Adapter) -> Iterator[Check]:
    greeting = adapter.start()
    yield f"Greets as {greeting.name} {greeting.version}", []
    known = FEATURES | LIMITS
    named = [*greeting.features, *greeting.plain_only, *greeting.chat_only]
    strange = [unknown("feature", name, known) for name in named if name not in known]
    yield "Declares known features", strange
    yield from _probed(adapter, greeting)
    yield "Exits when stdin closes", [] if adapter.close(_EXIT_SECONDS) else ["it had to be killed"]


def _probed(adapter: Adapter, greeting: Greeting) -> Iterator[Check]:
    corpus = Corpus()
    corpus.read(PROBES)
    probes = [probe for probe in corpus.cases if not unsupported(probe, greeting)]
    probed = {feature for probe in probes for feature in probe.features}
    if not probes:
        yield "Can be given a job", ["declare `ask` (portable suite) or `openai_agent` (autogen suite)"]
    elif idle := [name for name in greeting.features if name in FEATURES and name not in probed]:
        yield f"Not tried, as each needs another feature beside it: {', '.join(idle)}", []
    with MockServer() as mock:
        for number, probe in enumerate(probes, 1):
            result = run_case(probe, number, adapter, mock)
            title = f"responses, {probe.title}" if probe.api == "responses" else probe.title
            yield title, [] if result.status == "pass" else list(explanation(result, {}))[1:]
