"""No correct app is accused and no buggy one is cleared, however its test is written."""

import shutil
from pathlib import Path

import pytest

from tests.sweep.table.apps import EXPECTED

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
