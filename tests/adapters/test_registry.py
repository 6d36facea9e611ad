import re
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conformance.adapters.registry import ADAPTERS, AdapterUnavailable, BuiltAdapter, BundledAdapter

ROOT = Path(__file__).parents[2]
VERCEL = ADAPTERS["vercel-ai"]
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


def test_a_missing_framework_says_what_to_install():
    packages = {"pytest": "1", "no-such-framework": "2"}
    adapter = BundledAdapter("absent", "absent", packages=packages, extras={"no-such-framework": "openai"})
    with pytest.raises(AdapterUnavailable, match=r"needs no-such-framework\. Run: ") as refusal:
        adapter.command()
    hint = shlex.split(str(refusal.value).partition("Run: ")[2])
    assert hint == [sys.executable, "-m", "pip", "install", "pytest==1", "no-such-framework[openai]==2"]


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


@pytest.mark.parametrize("name", [n for n, a in ADAPTERS.items() if a.packages and type(a) is BundledAdapter])
def test_each_extra_pins_the_versions_that_the_known_failures_describe(name):
    project = (ROOT / "pyproject.toml").read_text("utf-8")
    extra = re.search(rf"^{name} = \[(.*?)\]$", project, re.MULTILINE | re.DOTALL)[1]
    assert re.findall(r'"(.+?)"', extra) == ADAPTERS[name].pins


@pytest.mark.parametrize(
    ("name", "hint"),
    [("openai-go", "Go 1.26 .* go is not"), ("langchain4j", "JDK.* mvn is not")],
)
def test_a_missing_toolchain_is_named(name, hint, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(AdapterUnavailable, match=hint):
        ADAPTERS[name].command()


@pytest.mark.parametrize(
    ("name", "file", "line"),
    [("openai-go", "go.mod", "{} v{}\n"), ("langchain4j", "pom.xml", "<langchain4j.version>{1}<")],
)
def test_each_project_pins_the_versions_that_the_known_failures_describe(name, file, line):
    project = (ROOT / "conformance/adapters" / ADAPTERS[name].module / file).read_text("utf-8")
    assert all(line.format(*pin) in project for pin in ADAPTERS[name].packages.items())


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "project").mkdir()
    (tmp_path / "project/source").write_text("one")
    return tmp_path / "project"


def compiled(project, build="import shutil; shutil.copy('source', 'program')"):
    build = [sys.executable, "-c", build]
    return BuiltAdapter("toy", str(project), toolchain="Toy 2", build=build, run=["{folder}/program"])


def test_an_adapter_is_built_in_the_cache_once_for_each_state_of_its_sources(project, capsys):
    [program] = map(Path, compiled(project).command())
    assert program.read_text() == "one"
    assert program.is_relative_to(project.parent / "cache")
    assert [path.name for path in project.iterdir()] == ["source"]
    (project / "target").mkdir()
    (project / "target/left-by-a-linter").touch()
    assert compiled(project).command() == [str(program)]
    assert capsys.readouterr().err.count("Building") == 1
    (project / "source").write_text("two")
    assert Path(compiled(project).command()[0]).read_text() == "two"


def test_shards_that_build_at_once_share_one_whole_build(project):
    with ThreadPoolExecutor(3) as pool:
        [program] = set(pool.map(lambda _: Path(compiled(project).command()[0]), range(3)))
    assert program.read_text() == "one"
    assert list(program.parent.parent.iterdir()) == [program.parent]


def test_a_failed_build_shows_its_output_and_leaves_nothing(project):
    with pytest.raises(AdapterUnavailable, match=r"(?s)needs Toy 2.*\| too old"):
        compiled(project, "raise SystemExit('too old')").command()
    assert list((project.parent / "cache/chat-conformance").iterdir()) == []
