"""No correct app is accused and no buggy one is cleared, however its test is written."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from mockserver.cli import main
from tests.sweep.table.apps import EXPECTED, SCRIPT

STYLES = ["function", "kept_object", "fixture", "endpoint", "no_assertion"]
WORST_FIRST = ["broke", "hung", "silent", "unchecked", "noticed", "passed"]


@pytest.mark.parametrize("style", STYLES)
def test_each_app_gets_its_verdict(sweep_folder, pytester, style):
    shutil.copytree(Path(__file__).parent / "table", pytester.path, dirs_exist_ok=True)
    (pytester.path / "styles.py").rename(pytester.path / "test_styles.py")

    swept = sweep_folder(f"test_styles.py::test_{style}", "--chat-sweep-exhaustive")

    found = {name: {} for name in EXPECTED}
    for result in sorted(swept.results, key=lambda each: -WORST_FIRST.index(each["verdict"])):
        found[result["test"].partition("[")[2][:-1]][result["change"]] = result["verdict"]
    assert found == EXPECTED
    assert all(result["reason"] for result in swept.results)


# From outside a process, one cannot tell a long wait from a hang, nor see which of its lines ran.
UNSEEN_IN_A_COMMAND = {"backs_off", "has_a_deadline", "waits_for_ever", "retries_for_ever"}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_app_gets_its_verdict_as_a_command(name, tmp_path, monkeypatch, capsys):
    """Each run starts Python and imports the SDK, so an app is tried under its first change only."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(Path(__file__).parent / "table/apps.py", tmp_path)
    Path("script.json").write_text(json.dumps(SCRIPT))
    expected = EXPECTED[name]
    command = [sys.executable, "-c", f"import apps; print(apps.{name}())"]

    main(["sweep", "script.json", f"--only={','.join(expected)}", "-v", "--timeout=12", "--", *command])

    out, err = capsys.readouterr()
    found = [line.partition("]")[2].split() for line in err.splitlines() if line.startswith("[")]
    assert dict(sorted(found, key=lambda each: -WORST_FIRST.index(each[1]))) == expected, out[out.index("Verdicts on"):]
