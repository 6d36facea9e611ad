import re
import shutil
from pathlib import Path

import pytest

from conformance.adapters.registry import ADAPTERS, AdapterUnavailable, BundledAdapter, NodeAdapter

ROOT = Path(__file__).parents[2]
VERCEL = ADAPTERS["vercel-ai"]
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


def test_a_missing_framework_says_what_to_install():
    adapter = BundledAdapter("absent", "absent", packages={"pytest": "1", "no-such-framework": "1"})
    with pytest.raises(AdapterUnavailable, match=r'needs no-such-framework\. .*pip install "\.\[absent\]"'):
        adapter.command()


def test_too_old_a_python_is_named():
    with pytest.raises(AdapterUnavailable, match=r"needs Python 4\.0 or later"):
        BundledAdapter("future", "future", python=(4, 0)).command()


@needs_node
def test_missing_npm_packages_say_what_to_install(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AdapterUnavailable, match=f"npm install {' '.join(VERCEL.pins)}"):
        VERCEL.command()


@needs_node
def test_npm_packages_are_found_above_the_current_folder(tmp_path, monkeypatch):
    for name in (*(f"node_modules/{package}" for package in VERCEL.packages), "sub"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "sub")
    assert Path(VERCEL.command()[1]).is_file()


def test_missing_node_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(AdapterUnavailable, match=r"needs Node\.js"):
        VERCEL.command()


@pytest.mark.parametrize(
    "name", [n for n, a in ADAPTERS.items() if a.packages and not isinstance(a, NodeAdapter)]
)
def test_each_extra_pins_the_versions_that_the_known_failures_describe(name):
    project = (ROOT / "pyproject.toml").read_text("utf-8")
    extra = re.search(rf"^{name} = \[(.*?)\]$", project, re.MULTILINE | re.DOTALL)[1]
    assert dict(re.findall(r'"([\w-]+)(?:\[\w+\])?==([\w.]+)', extra)) == ADAPTERS[name].packages
