"""The example apps prove the sweep: it catches each that has a bug, and none that is correct."""

import json
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    report = tmp_path_factory.mktemp("sweep") / "report.json"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", f"--chat-sweep-json={report}"]
    done = subprocess.run(command, cwd=ROOT / "examples" / "sweep", capture_output=True, encoding="utf-8")
    return json.loads(report.read_bytes())["findings"], " ".join(done.stdout.split())


def test_each_buggy_app_is_caught_in_its_own_file_and_no_careful_one_is_in_doubt(swept):
    findings, text = swept
    caught = {
        (test.partition("::test_")[2], each["place"].partition(".")[0])
        for each in findings
        for test in each["tests"]
    }

    assert caught == {(f"buggy_{name}",) * 2 for name in ("loop", "http", "lenient", "responses")}
    assert "careful" not in text.partition("chat sweep report")[2]


def test_the_manual_shows_real_output(swept):
    manual = (ROOT / "docs/guides/sweep.md").read_text("utf-8")
    sample = manual.partition("```text")[2].partition("```")[0]
    lines = [" ".join(line.lstrip("0123456789.").split()) for line in sample.splitlines()]

    assert len(lines) > 5
    assert [line for line in lines if line not in swept[1]] == []
