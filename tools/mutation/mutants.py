"""mutmut's mutants of the reference's functions, and how to put some into a running process."""

import __future__

import ast
import inspect
import pkgutil
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import libcst
from mutmut.mutation.file_mutation import create_mutations

_CONTEXT_TOKENS = 3


@dataclass(frozen=True, eq=False)
class Function:
    path: Path
    name: str  # such as `core.agent:Agent.send`
    source: str


@dataclass(frozen=True, eq=False)
class Mutant:
    """`function.source[start:end]` becomes `replacement`. `change` says so without a line number."""

    function: Function
    change: str
    start: int
    end: int
    replacement: str
    statement: range  # a case that runs none of these lines cannot notice

    @property
    def id(self) -> str:
        return f"{self.function.name} {self.change}"


def mutants_of(package: Path) -> list[Mutant]:
    return [mutant for path in sorted(package.rglob("*.py")) for mutant in _mutants_in(path, package)]


def install(mutants: Iterable[Mutant], package: Path) -> None:
    """Swap the functions' code, so that every module that has imported one runs the mutant."""
    by_function = defaultdict(list)
    for mutant in mutants:
        by_function[mutant.function].append(mutant)
    for function, edits in by_function.items():
        source = function.source
        for edit in sorted(edits, key=lambda edit: -edit.start):
            source = source[: edit.start] + edit.replacement + source[edit.end :]
        found = pkgutil.resolve_name(f"{package.name}.{function.name}")
        target = inspect.unwrap(getattr(found, "fget", None) or getattr(found, "func", found))
        mutated = _defined(source, target)
        for part in ("__code__", "__defaults__", "__kwdefaults__"):
            setattr(target, part, getattr(mutated, part))


def _defined(source: str, like: Any) -> Any:
    # Inside a class, so that a method that calls super() keeps its cell.
    holder = ast.parse("class Holder: pass")
    assert isinstance(holder.body[0], ast.ClassDef)
    holder.body[0].body = ast.parse(source).body
    made: dict[str, Any] = {}
    exec(compile(holder, "<mutant>", "exec", __future__.annotations.compiler_flag), like.__globals__, made)
    return vars(made["Holder"])[like.__name__]


def _mutants_in(path: Path, package: Path) -> Iterator[Mutant]:
    # mutmut passes over decorated functions, which would leave out every property.
    text = re.sub(r"(?m)^ *@.*$", "", path.read_text(encoding="utf-8"))
    module, mutations, _, _ = create_mutations(str(path), text)
    tree = ast.parse(text)
    statements = [_lines(node) for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    prefix = ".".join(path.relative_to(package).with_suffix("").parts).removesuffix(".__init__")
    functions: dict[libcst.CSTNode, Function] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for mutation in mutations:
        node, span = mutation.contained_by_top_level_function, mutation.source_span
        if not isinstance(node, libcst.FunctionDef):  # as in mutmut's own runs
            continue
        assert span is not None
        if node not in functions:
            functions[node] = Function(
                path, f"{prefix}:{_name_at(tree, span.start_line)}", module.code_for_node(node)
            )
        function = functions[node]
        changed = node.deep_replace(mutation.original_node, mutation.mutated_node)
        assert isinstance(changed, libcst.CSTNode)
        after = module.code_for_node(changed)
        change = _described(function.source, after)
        seen[function.name, change] += 1
        if (count := seen[function.name, change]) > 1:
            change += f" ({count})"
        head, tail = _shared_ends(function.source, after)
        around = [each for each in statements if span.start_line in each and span.end_line in each]
        yield Mutant(
            function,
            change,
            start=head,
            end=len(function.source) - tail,
            replacement=after[head : len(after) - tail],
            statement=min(around, key=len),
        )


def _lines(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _name_at(scope: ast.Module | ast.ClassDef, line: int) -> str:
    node = next(each for each in scope.body if line in _lines(each))
    if isinstance(node, ast.ClassDef):
        return f"{node.name}.{_name_at(node, line)}"
    assert isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    return node.name


def _shared_ends(before: Sequence[str], after: Sequence[str]) -> tuple[int, int]:
    head = _shared_start(before, after)
    return head, _shared_start(before[head:][::-1], after[head:][::-1])


def _shared_start(before: Sequence[str], after: Sequence[str]) -> int:
    differing = (at for at, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    return next(differing, min(len(before), len(after)))


def _described(before: str, after: str) -> str:
    """The change with a little of what stands around it, such as `(choices) [> => >=] 1 and`."""
    old, new = (re.findall(r" ?(?:\w+|[=!<>]=|\S)", " ".join(text.split())) for text in (before, after))
    head, tail = _shared_ends(old, new)
    left = "".join(old[max(head - _CONTEXT_TOKENS, 0) : head])
    right = "".join(old[len(old) - tail :][:_CONTEXT_TOKENS])
    gone, come = (_short("".join(tokens[head : len(tokens) - tail]).strip()) for tokens in (old, new))
    return f"{left.strip()} [{gone} => {come}] {right.strip()}".strip()


def _short(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:26]}...{text[-11:]}"
