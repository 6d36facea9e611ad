"""The tutorial, followed step by step in a copy of its project. The README shows the same sweep."""

import re
import shlex
import shutil

import pytest

from tests.manual import README, TUTORIAL, blocks
from tests.support import ROOT

pytest.importorskip("respx")


@pytest.fixture
def run(pytester, monkeypatch):
    shutil.copytree(ROOT / "examples/tutorial", pytester.path, dirs_exist_ok=True)
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):  # The project's conftest.py changes them.
        monkeypatch.setenv(name, "")

    def run(command):
        program, *arguments = shlex.split(command.removeprefix("$ "))
        assert program == "pytest"
        return pytester.runpytest_inprocess(
            "-p", "mockserver.pytest_plugin", "-p", "respx.plugin", *arguments
        )

    return run


def assert_shows(result, shown):
    """Each excerpt is in the output, in order, and the last is pytest's summary."""
    rest = result.stdout.str()
    excerpts = [each.strip("\n") for each in re.split(r"^\.\.\.$", shown, flags=re.MULTILINE)]
    for excerpt in excerpts:
        _, found, rest = rest.partition(excerpt)
        assert found, excerpt
    assert result.ret == (1 if re.search("silent|broke", excerpts[-1]) else 0)


def patched(text, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != other) for other in "+-")
    assert text.count(old) == 1
    return text.replace(old, new)


def test_each_step_does_what_the_page_shows(run, pytester):
    results = {}
    for block in blocks(TUTORIAL):
        if block.language == "console":
            command, _, shown = block.text.partition("\n")
            results[command] = run(command)
            assert_shows(results[command], shown)
        elif block.title:
            file = pytester.path / block.title
            text = patched(file.read_text("utf-8"), block.text) if block.language == "diff" else block.text
            file.write_text(text, "utf-8")

    command, _, shown = next(each for each in blocks(README) if each.language == "console").text.partition(
        "\n"
    )
    assert_shows(results[command], shown)

    shutil.copy(ROOT / "examples/tutorial/helpdesk.py", pytester.path)
    unfixed = run("pytest test_incomplete.py")
    unfixed.assert_outcomes(failed=1)
    unfixed.stdout.fnmatch_lines(["*DID NOT RAISE*"])
