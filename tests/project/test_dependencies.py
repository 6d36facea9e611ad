"""The dependencies that we declare are those that we import, and none of them holds a project back."""

import ast
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT

tomllib = pytest.importorskip("tomllib" if sys.version_info >= (3, 11) else "tomli")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
DECLARED = [Requirement(line) for line in PROJECT["dependencies"]]
PACKAGES = ("mockserver", "reference_impl", "conformance")
# What an extra or the user's project brings, and the code that runs only when it is there.
OPTIONAL = {
    **dict.fromkeys(["pytest", "_pytest"], ("mockserver/pytest_plugin/",)),
    **dict.fromkeys(["aiohttp", "multidict", "yarl", "requests", "urllib3"], ("mockserver/taps/",)),
    "uvloop": ("mockserver/server/running.py",),
    "semantic_kernel": ("reference_impl/kernel/", "conformance/adapters/reference/kernel.py"),
}


def imported_by(node):
    """The top-level names that are imported when the code runs."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and not node.level:
        yield node.module.partition(".")[0]
    for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if for_types else ast.iter_child_nodes(node):
        yield from imported_by(child)


def needed():
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        file = path.relative_to(ROOT).as_posix()
        if not file.startswith("conformance/adapters/frameworks/"):  # each has an extra of its own
            names = set(imported_by(ast.parse(path.read_bytes()))) - {*sys.stdlib_module_names, *PACKAGES}
            yield from (name for name in names if not file.startswith(OPTIONAL.get(name, ())))


def test_what_is_imported_is_declared_and_nothing_else():
    providers = packages_distributions()
    imported = {canonicalize_name(providers.get(name, [name])[0]) for name in needed()}
    assert imported == {canonicalize_name(requirement.name) for requirement in DECLARED}


def test_each_dependency_has_a_floor_and_no_cap():
    operators = {each.name: [limit.operator for limit in each.specifier] for each in DECLARED}
    assert operators == {name: [">="] for name in operators}
