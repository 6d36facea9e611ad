"""JUnit XML, Markdown and results files, from real runs whose text is hostile to each medium."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.conformance.helpers import asking, fake, read_json, write_cases

MARKUP = '</pre><img src="http://127.0.0.1:9/x" onerror="document.title=1"><script>document.title=2</script>'
NASTY = f"{MARKUP} \x1b[2J [bold]\n# ``` |"


@pytest.fixture
def reported(cli):
    cases = write_cases(
        asking("good"),
        asking("wrong", title=NASTY, sources=["javascript:alert(1)"], script={"replies": [NASTY]}),
        asking("refused", "orphan", id="mine/other/refused"),
        asking("accepted", expected="x"),
        asking("broken", "nonsense"),
        asking("streamed", modes=["stream"]),
    )
    Path("known.yaml").write_text("version: 1\nfailures: {mine/topic/accepted: Theirs., mine/topic/gone: x}")
    files = ["--json", "r.json", "--junit", "out/r.xml", "--markdown", "r.md"]
    return cli("run", *cases, "--known-failures", "known.yaml", *files, *fake())


def test_the_terminal_gets_text_only(reported):
    assert "\x1b" not in reported.out
    assert "\\x1b[2J [bold]" in reported.out


def test_junit_counts_only_passes_as_passing(reported):
    suite = ElementTree.parse("out/r.xml").find("testsuite")
    outcomes = {case.get("name").rpartition("/")[2]: [child.tag for child in case] for case in suite}
    assert outcomes == {
        "good": [],
        "wrong": ["failure"],
        "refused": ["failure"],
        "accepted": ["skipped"],
        "broken": ["error"],
        "streamed": ["skipped"],
        "gone": ["failure"],
    }
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["7", "3", "1", "2"]
    assert float(suite.get("time")) == pytest.approx(sum(float(case.get("time")) for case in suite), abs=0.01)
    assert MARKUP in suite.find("*/failure").text


def test_markdown_keeps_reported_text_inside_code_blocks(reported):
    lines = Path("r.md").read_text(encoding="utf-8").splitlines()
    assert "| mine/topic | 1 | 2 | 1 | 2 | 0 | 1 | 1 | 0 |" in lines
    quoting = [line for line in lines if "<img" in line or "```" in line]
    assert quoting
    assert all(line.startswith("    ") for line in quoting)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2, "cases": 5}', "Upgrade"),
        ('{"cases": [', "not a results file"),
        (None, "No such file"),
    ],
)
def test_a_results_file_that_cannot_be_read_is_one_line(cli, text, message):
    if text:
        Path("r.json").write_text(text)
    done = cli("report", "r.json", "--html", "r.html")
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert "r.json" in done.err
    assert message in done.err


def test_results_survive_being_read_and_written(reported, cli):
    cli("report", "r.json", "--json", "again.json")
    assert read_json("again.json") == read_json("r.json")
