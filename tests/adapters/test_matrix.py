import pytest

from conformance.results import CaseResult, Implementation, Results
from tools import matrix
from tools.compatibility import compatibility_page


def result(name, status, level="contract", **details):
    return CaseResult(id=f"portable/{name}", status=status, level=level, requirements=[], **details)


def run(*cases):
    return Results(implementation=Implementation("langchain", "1.7.1"), cases=list(cases))


def failure(name, manner="silent", reason="Text | is\nlost."):
    return result(name, "fail", "fault", manner=manner, known=True, reason=reason)


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setattr(matrix, "ROOT", tmp_path)
    monkeypatch.setattr(matrix, "PAGE", tmp_path / "compatibility.md")
    return matrix.PAGE


def test_only_a_pass_counts_and_failures_are_grouped_by_reason():
    cases = [
        result("text/a", "pass"),
        result("names/a", "unsupported"),
        failure("cuts/a"),
        failure("cuts/b"),
        failure("cuts/c", "loud", "It raises."),
    ]
    text = compatibility_page([run(*cases)], "2030-01-02")
    assert "| LangChain | 1.7.1 | 1/1 | 0/0 | 0/3 | 2 | 1 | 1 |" in text
    assert "| cuts | 0/3 **(2)** |\n| names | - |\n| text | 1/1 |" in text
    assert "| **silent** | Text \\| is lost. | `cuts/a`, `cuts/b` |\n| loud | It raises. | `cuts/c` |" in text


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
