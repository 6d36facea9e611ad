"""Every case that `run` takes by default, on the reference, through its adapter as a subprocess."""

import pytest

from conformance.adapters.registry import ADAPTERS
from conformance.commands.run import DEFAULT_SUITES
from conformance.corpus import load_corpus, select
from conformance.reports.explanation import explanation
from conformance.results.known_failures import read_known_failures
from conformance.runner import DEFAULT_TIMEOUT, AdapterCommand
from conformance.runner.adapter import Adapter
from conformance.runner.one_case import run_case, unsupported
from mockserver import MockServer

REFERENCE = ADAPTERS["reference"]
NOT_IN_THE_REFERENCE = {"output_parsing", "history_limit"}
KNOWN = read_known_failures(REFERENCE.known_failures).reasons if REFERENCE.known_failures else {}


@pytest.fixture(scope="module")
def reference():
    adapter = Adapter(AdapterCommand(REFERENCE.command(), REFERENCE.environment), DEFAULT_TIMEOUT)
    with MockServer() as mock:
        yield adapter, adapter.start(), mock
        adapter.close()


@pytest.mark.parametrize("case", select(load_corpus(), DEFAULT_SUITES), ids=lambda case: case.id)
def test_case(case, reference):
    adapter, greeting, mock = reference
    if skipped := unsupported(case, greeting):
        lacks_the_kernel = greeting.missing and case.id.startswith("autogen/")
        assert lacks_the_kernel or NOT_IN_THE_REFERENCE & set(case.features), skipped.reason
        pytest.skip(skipped.reason)
    result = run_case(case, 1, adapter, mock)
    if case.id in KNOWN:
        assert result.status == "fail", "listed as a known failure"
        pytest.xfail(KNOWN[case.id])
    assert result.status == "pass", "\n".join(explanation(result, {}))
