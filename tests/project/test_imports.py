"""Which package may import which."""

import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

IMPLEMENTATIONS = {
    "reference_impl",
    "openai",
    "semantic_kernel",
    "autogen_agentchat",
    "autogen_core",
    "autogen_ext",
    "agent_framework",
    "agents",
    "langchain",
    "langchain_core",
    "langchain_openai",
    "pydantic_ai",
}
FORBIDDEN = {
    "mockserver": {"conformance", *IMPLEMENTATIONS},
    "reference_impl": {"conformance", "mockserver"},
    "conformance": IMPLEMENTATIONS,
}


def imported_by(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module.partition(".")[0]


def test_imports_inside_functions_are_seen():
    assert set(imported_by("def f():\n    import a.b\n    from c.d import e")) == {"a", "c"}


@pytest.mark.parametrize("package", FORBIDDEN)
def test_import_rules(package):
    files = [
        path for path in (ROOT / package).rglob("*.py") if ROOT / "conformance/adapters" not in path.parents
    ]
    assert files
    broken = {
        path.relative_to(ROOT): FORBIDDEN[package] & {*imported_by(path.read_bytes())} for path in files
    }
    assert {path: names for path, names in broken.items() if names} == {}


def loaded_by(statement):
    program = f"import sys; {statement}; print(*{{name.partition('.')[0] for name in sys.modules}})"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_the_reference_core_loads_no_model_sdk():
    loaded = loaded_by(
        "from reference_impl import FunctionCallMiddleware, Graph, GroupChat, TextMessage, tool"
    )
    assert loaded & IMPLEMENTATIONS == {"reference_impl"}


def test_the_runner_loads_no_implementation():
    assert loaded_by("import conformance.cli") & IMPLEMENTATIONS == set()
