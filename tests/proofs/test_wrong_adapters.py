"""The command itself, on adapters that are wrong on purpose."""

import json
import subprocess
import sys
from typing import get_args

import pytest

from conformance.corpus import load_corpus
from conformance.judging import judge
from conformance.protocol.assistant import Answer
from conformance.protocol.messages import Text
from conformance.protocol.wire import Error, ErrorKind, Observation
from tests.support import ROOT

CASES = load_corpus().cases


def run(tmp_path, adapter, *arguments):
    """The exit code, the output, and the ids of the cases by status."""
    results = tmp_path / "results.json"
    command = [sys.executable, "-m", "conformance", "run", "--json", str(results), *arguments, "--"]
    command += [sys.executable, "-m", "tests.proofs.wrong_adapter", adapter]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=300)
    by_status = {}
    for case in json.loads(results.read_bytes())["cases"]:
        by_status.setdefault(case["status"], []).append(case["id"])
    return done.returncode, done.stdout, by_status


def passed_by(observation):
    """The cases that pass when every step is reported like this, and the mock is never asked."""
    return [case for case in CASES if judge(case, [observation] * len(case.steps), []).passed]


def test_a_broken_reference_exits_1_and_names_the_right_case(tmp_path):
    code, output, by_status = run(tmp_path, "OUT-2 the first choice is taken", "--case", "autogen/replies/*")
    assert code == 1
    assert by_status.keys() == {"pass", "fail"}
    assert by_status["fail"] == [
        "autogen/replies/two-choices",
        "autogen/replies/two-choices-with-calls",
        "autogen/replies/text-choice-and-call-choice",
    ]
    assert "--case autogen/replies/two-choices" in output and "OUT-2" in output


@pytest.mark.parametrize("adapter", ["idle", "failing"])
def test_an_adapter_that_does_no_work_fails_every_case_of_every_suite(tmp_path, adapter):
    code, _, by_status = run(tmp_path, adapter, "--quiet", "--case", "*")
    assert (code, by_status) == (1, {"fail": [case.id for case in CASES]})


@pytest.mark.parametrize(
    "observation",
    [
        Observation(reply=Text(content="ok", role="assistant", sender="assistant"), agent_name="assistant"),
        Observation(updates=[], added=[]),
        Observation(answer=Answer(text="")),
    ],
    ids=["a stock reply", "an empty stream", "an empty answer"],
)
def test_a_made_up_outcome_passes_no_case(observation):
    assert [case.id for case in passed_by(observation)] == []


@pytest.mark.parametrize("kind", get_args(ErrorKind))
def test_one_error_for_everything_passes_only_cases_that_ask_for_that_error_before_any_request(kind):
    def asks_for_it(expectation):
        last_step = expectation.get("steps", [{}])[-1] | expectation
        return kind in json.dumps(last_step.get("error")) and expectation.get("requests", []) == []

    undeserved = [
        case.id
        for case in passed_by(Observation(error=Error(kind=kind)))
        if not any(asks_for_it(case.expect | outcome) for outcome in case.any_of.values() or [{}])
    ]
    assert undeserved == []
