"""AutoGen.Net's published results. The run itself needs the .NET SDK, and is not part of the tests."""

import msgspec
import pytest

from conformance.corpus import load_corpus
from conformance.results import CaseResult, Implementation, Results
from conformance.results.known_failures import read_known_failures
from tests.support import ROOT
from tools import autogen_net, matrix

KNOWN = read_known_failures(ROOT / "conformance/adapters/known_failures/autogen-net.yaml")


def test_the_specification_marks_every_known_failure():
    corpus = load_corpus()
    cases = [corpus.by_id[case_id] for case_id in KNOWN.reasons if case_id.startswith("autogen/")]
    marked = {id for id, requirement in corpus.requirements.items() if requirement.differs}
    assert cases
    assert [case.id for case in cases if marked.isdisjoint(case.requirements)] == []


def test_the_page_has_every_cause():
    section = matrix.PAGE.read_text("utf-8")
    assert not KNOWN.failures
    assert [name for name, defect in KNOWN.defects.items() if defect.reason not in section] == []


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Publishes a run in which the first case fails. Gives the exit code and any section written."""
    section, results = tmp_path / "autogen-net.md", tmp_path / "results.json"
    monkeypatch.setattr(matrix, "PAGE", tmp_path / "compatibility.md")
    monkeypatch.setattr(autogen_net, "SECTION", section)
    first, *others = [case.id for case in load_corpus().cases]

    def publish(passed=others, **details):
        cases = [CaseResult(id=id, status="pass", level="must", requirements=[]) for id in passed]
        cases.append(CaseResult(id=first, status="fail", level="must", requirements=["AGT-5"], **details))
        results.write_bytes(
            msgspec.json.encode(Results(implementation=Implementation("n", "1"), cases=cases))
        )
        return autogen_net.main(results), section.exists() and section.read_text("utf-8")

    return publish


EXPLAINED = {"manner": "loud", "known": True, "reason": "It is wrong.", "differs": ["On AGT-5"]}


def test_a_run_becomes_the_section(publish):
    code, section = publish(**EXPLAINED)
    passed = sum(case.id.startswith("autogen/") for case in load_corpus().cases) - 1
    assert code == 0
    assert f"| `autogen` | {passed} | 1 | 0 |" in section
    assert section.endswith("| loud | must | It is wrong. | AGT-5 |\n")


@pytest.mark.parametrize("lack", [{"known": False}, {"differs": []}, {"passed": []}], ids=str)
def test_a_run_without_a_cause_a_mark_or_all_cases_is_not_published(publish, lack):
    assert publish(**EXPLAINED | lack) == (1, False)
