import pytest

from conformance.results import CaseResult, Implementation, Results
from tools import matrix
from tools.compatibility import compatibility_page


def result(name, status, level="contract", **details):
    return CaseResult(id=f"portable/{name}", status=status, level=level, requirements=[], **details)


def run(*cases, name="langchain"):
    return Results(
        implementation=Implementation(name, "1.7.1", [], {"rounds=10": "to finish"}), cases=list(cases)
    )


def failure(name, manner="silent", reason="Text | is\nlost.", **details):
    return result(name, "fail", "fault", manner=manner, known=True, reason=reason, **details)


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setattr(matrix, "ROOT", tmp_path)
    monkeypatch.setattr(matrix, "PAGE", tmp_path / "compatibility.md")
    return matrix.PAGE


def test_defects_are_counted_once_each_and_the_worst_implementation_leads():
    sdk = run(failure("framing/a", "loud", "It chokes.", defect="sse"), name="openai")
    framework = run(
        result("text/a", "pass"),
        result("names/a", "unsupported"),
        result("choices/a", "fail", manner="silent", advice="Nobody sends it."),
        failure("cuts/a"),
        failure("cuts/a-streamed"),
        failure("cuts/b-streamed", "loud"),
        failure("cuts/c", "crash", "It falls over."),
        failure("framing/a", "loud", "The SDK chokes.", defect="sse", inherited_from="openai"),
    )
    text = compatibility_page([sdk, framework], "2030-01-02")
    assert (
        "| [LangChain](#langchain) | 1.7.1 | 1 | 1 | 0 | 1 | 1/6 | 0/1 |\n"
        "| [openai SDK](#openai-sdk) | 1.7.1 | 0 | 0 | 1 | 0 | 0/1 | 0/0 |"
    ) in text
    assert "| **silent** | fault | Text \\| is lost. | `cuts/a`, `cuts/b-streamed` |\n| crash |" in text
    assert ("It chokes. Inherited by LangChain." in text, "The SDK chokes" in text) == (True, False)
    assert "| `choices/a` | Nobody sends it. | LangChain |" in text
    assert "not the default: `rounds=10` (to finish)." in text


def test_the_check_ignores_the_date_and_writes_nothing(page):
    runs = [run(result("text/a", "pass"))]
    committed = compatibility_page(runs, "2001-02-03")
    page.write_text(committed, "utf-8")
    assert matrix.publish(runs, check=True) == 0
    assert matrix.publish([run(failure("text/a"))], check=True) == 1
    assert page.read_text("utf-8") == committed


def test_publishing_writes_a_page_that_passes_the_check(page):
    runs = [run(failure("text/a"))]
    assert matrix.publish(runs, check=False) == 0
    assert matrix.publish(runs, check=True) == 0


@pytest.mark.parametrize(
    "case",
    [
        result("a/b", "error"),
        result("a/b", "fail", manner="loud"),
        failure("a/b", reason=""),
        failure("a/b", reason="Silently wrong; differs at answer.text."),
    ],
    ids=["error", "new failure", "no reason", "generated reason"],
)
def test_a_run_that_is_not_understood_is_not_published(case):
    assert list(matrix.problems(run(case)))
    assert not list(matrix.problems(run(failure("a/b"))))
