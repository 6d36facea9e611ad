"""The example apps prove the sweep: it catches each with a bug, and neither that is correct."""

import asyncio
import re
import subprocess
import sys
from importlib import import_module

import pytest

from mockserver.sweep.changes import CHANGES, DEFAULTS
from tests.support import ROOT

EXAMPLES = ROOT / "examples" / "sweep"


def swept(*arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:asyncio", "-p", "no:cacheprovider", "--chat-sweep"]
    return subprocess.run([*command, *arguments], cwd=EXAMPLES, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def buggy(tmp_path_factory):
    out = tmp_path_factory.mktemp("found")
    return swept("-k", "buggy", f"--chat-sweep-out={out}").stdout, out


def test_every_default_variation_and_fault_catches_an_example(buggy):
    report, _ = buggy

    assert set(re.findall(r"^   (?:Sent|Or) +\[(\S+)\]", report, re.MULTILINE)) == set(DEFAULTS)


def test_the_report_puts_the_worst_first_and_points_into_the_apps(buggy):
    index = re.findall(r"^ ?\d+\. (broke|hung|silent) +(\S+):\d+ \[(\S+?)[],]", buggy[0], re.MULTILINE)
    verdicts = [verdict for verdict, _, _ in index]

    assert verdicts == sorted(verdicts)
    assert index[verdicts.index("silent")][2] == "cut-arguments"
    assert all(file.startswith("buggy_") for _, file, _ in index)


def test_the_manual_names_every_change_and_shows_real_output(buggy):
    manual = (ROOT / "docs/sweep.md").read_text("utf-8")
    sample = manual.partition("```text")[2].partition("```")[0]
    shown = {line.strip() for line in sample.splitlines() if not re.match(r" +(Sent|Fix|Rerun) ", line)}
    report = " ".join(buggy[0].split())

    assert [name for name in CHANGES if f"`{name}`" not in manual] == []
    assert [line for line in shown if " ".join(line.lstrip("12.").split()) not in report] == []


def test_the_correct_apps_raise_no_alarm_even_under_strict():
    result = swept("-k", "careful", "--chat-sweep-strict")

    assert result.returncode == 0
    assert "No bug found" in result.stdout
    assert "Could not tell" not in result.stdout


def test_every_written_script_reproduces_its_finding(buggy, chat_mock, monkeypatch):
    report, out = buggy
    monkeypatch.syspath_prepend(EXAMPLES)
    tests = import_module("test_apps")
    scripts = sorted(out.iterdir())
    assert len(scripts) == len(re.findall(r"^\d+\. [A-Z]+: ", report, re.MULTILINE)) > 15

    for script in scripts:
        chat_mock.load(script)
        header = " ".join(line[2:] for line in script.read_text("utf-8").splitlines() if line[0] == "#")
        app = getattr(tests, script.name.removeprefix("test_").partition("-")[0])
        try:
            answer = app.ask(tests.QUESTION)
            answer = asyncio.run(answer) if asyncio.iscoroutine(answer) else answer
        except Exception as error:
            assert f"broke: {type(error).__name__}" in header
            continue
        assert answer != tests.ANSWER
        if sent_back := re.search(r"sent back '(.*?)'", header):
            assert chat_mock.requests[-1].body["messages"][-1]["content"] == sent_back[1]
        else:
            assert f"assert {answer!r}"[:20] in header
    chat_mock.strict = False
