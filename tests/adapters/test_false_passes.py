"""Adapters that do part of the work, on the whole portable suite."""

import sys
from pathlib import Path

import pytest

from conformance.corpus import load_corpus, select
from conformance.protocol.features import FEATURES
from conformance.protocol.wire import Greeting
from conformance.runner import AdapterCommand, run_cases
from conformance.runner.one_case import unsupported

ODD_ADAPTER = Path(__file__).parent / "odd_adapter.py"


@pytest.fixture(scope="module")
def corpus():
    return load_corpus()


def results(corpus, mode, *globs):
    cases = select(corpus, ["portable"], globs)
    return run_cases(cases, AdapterCommand([sys.executable, str(ODD_ADAPTER), mode]), timeout=300).cases


def test_an_adapter_that_asks_and_then_raises_passes_nothing(corpus):
    found = results(corpus, "name-error")
    assert {result.status for result in found} == {"error"}
    assert "the adapter's own code raised NameError" in found[0].reason


@pytest.mark.parametrize("mode", ["unmarked-error", "no-answer"])
def test_a_client_that_never_succeeds_passes_no_fault(corpus, mode):
    found = results(
        corpus, mode, *(case.id for case in select(corpus, ["portable"]) if case.level == "fault")
    )
    assert {result.status for result in found} == {"fail"}
    assert any(result.mismatches[0].path.startswith("<twin>") for result in found)


def test_an_agent_that_ends_with_a_tool_call_is_judged_if_it_says_so(corpus):
    globs = ["portable/loop/*-call*", "portable/history/second-question", "portable/requests/tool-schema"]
    judged = {result.id: result.status for result in results(corpus, "final-tool", *globs, "*/framing/crlf")}
    assert judged.pop("portable/framing/crlf") == "unsupported"
    assert {status for case, status in judged.items() if "streamed" not in case and "after" not in case} == {
        "pass"
    }
    assert "pass" not in {result.status for result in results(corpus, "undeclared-final-tool", *globs)}


def test_an_agent_with_a_prompt_of_its_own_is_not_judged_on_its_messages(corpus):
    greeting = Greeting(protocol=1, name="a", version="1", features=[*FEATURES, "own_prompt"])
    ruled_out = {case.id for case in corpus.cases if unsupported(case, greeting)}
    assert {"portable/results/zero", "portable/joining/repeated-id"} <= ruled_out
    assert not {"portable/requests/tool-schema", "portable/cuts/end-in-arguments"} & ruled_out
