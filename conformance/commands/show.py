"""Explain one case.

example:
  chat-conformance show autogen/inbound/own-text
"""

import argparse
import textwrap
from collections.abc import Iterator

import msgspec
import yaml

from conformance.commands import options
from conformance.corpus import Case, Corpus, load_corpus
from mockserver.terminal import printable

_SECTIONS = {
    "script": "The mock answers",
    "agents": "The adapter builds",
    "assistant": "The adapter builds",
    "steps": "It performs",
    "expect": "This must be observed",
    "any_of": "One of these must be observed",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    options.add_own_cases(parser)


def execute(arguments: argparse.Namespace) -> int:
    corpus = load_corpus(arguments.cases)
    for line in _explained(corpus.case(arguments.id), corpus):
        print(printable(line))
    return 0


def _explained(case: Case, corpus: Corpus) -> Iterator[str]:
    yield from (f"{case.id} ({case.level})", case.title, "")
    for requirement in (corpus.requirements[cited] for cited in case.requirements):
        yield f"{requirement.id}: {requirement.wording}"
        if requirement.differs:
            yield f"  AutoGen.Net differs: {requirement.differs}"
    yield from (f"Report: {source}" for source in case.sources)
    if case.advice:
        yield f"Only advice: {case.advice}"
    yield f"Needs: {', '.join(case.features)}"
    if case.not_for:
        yield f"Not for: {', '.join(case.not_for)}"
    for key, heading in _SECTIONS.items():
        if value := getattr(case, key):
            plain = msgspec.json.decode(msgspec.json.encode(value))  # unshared, so that YAML shows no aliases
            text = yaml.safe_dump(
                plain, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
            )
            yield from ("", f"{heading}:", *textwrap.indent(text, "  ").splitlines())
