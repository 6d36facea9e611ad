"""What the app's source says of a line that ran."""

import ast
import linecache
import re
from collections.abc import Sequence
from functools import cache

from mockserver.sweep.places import Line

_CATCH_ALL = {"Exception", "BaseException"}
_DEBUG = re.compile(r"(?:\w+\.)*_*(?:\w*_)?(?:debug|trace)\w*\(|(?:\w+\.)*log\((?:\w+\.)?DEBUG")
_FINISH = re.compile(r"(?:finish|reason|status)\w*\W* (?:==|in) \W?'")
_LOOKUPS = {"__getattr__", "__getattribute__", "__getitem__", "__missing__"}
_SIMPLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return, ast.Raise, ast.Assert, ast.Delete)


def raises(line: Line) -> bool:
    return any(isinstance(each, ast.Raise) for each in _statements(line)) and not looks_up(line)


def looks_up(line: Line) -> bool:
    """Whether it is behind a dot or an index, as in pydantic's models. A `raise` there is Python's own."""
    return any(each.name in _LOOKUPS for each in _enclosing(line)[:1])


def gives_a_value(line: Line) -> bool:
    return any(isinstance(each, ast.Return | ast.Assign) for each in _statements(line))


def acts(line: Line) -> bool:
    """Whether it may change something outside its function. Debug logging does not count."""
    return any(_acts(statement, line) for statement in _statements(line))


def _acts(statement: ast.AST, line: Line) -> bool:
    if isinstance(statement, ast.Expr):
        call = statement.value.value if isinstance(statement.value, ast.Await) else statement.value
        return isinstance(call, ast.Call) and not _DEBUG.match(ast.unparse(call))
    shared = {name for node in _enclosing(line)[:1] for name in _declared_shared(node)}
    return any(
        not isinstance(node, ast.Name | ast.Tuple | ast.List) or getattr(node, "id", None) in shared
        for node in ast.walk(statement)
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    )


def marks_a_finish(line: Line) -> bool:
    """Whether it acts or yields, and only for a reply that ended in a given way."""
    yields = any(isinstance(node, ast.Yield) for each in _statements(line) for node in ast.walk(each))
    branches = (each for each in _nodes(line.file) if isinstance(each, ast.If) and _spans(each, line))
    return (yields or acts(line)) and any(_FINISH.search(ast.unparse(each.test)) for each in branches)


@cache
def changed_names(line: Line) -> set[str]:
    """The variables whose objects it may change, such as `jobs` in `jobs[name].status = "cut"`."""
    acting = (ast.unparse(each) for each in _statements(line) if _acts(each, line))
    return {name for each in acting for name in re.findall(r"^(?:await |del )?(\w+)", each)}


def lets_its_caller_set_a_timeout(request: Line, stack: Sequence[Line]) -> bool:
    """Whether the request looks its timeout up, or unpacks options that the outermost function takes."""
    parts = (part for statement in _statements(request) for part in ast.walk(statement))
    given = {part.arg: part.value for part in parts if isinstance(part, ast.keyword)}
    if "timeout" in given:
        return not isinstance(given["timeout"], ast.Constant)
    # A nested function has its options from the one around it.
    functions = (each for line in reversed(stack) for each in _enclosing(line)[-1:])
    entry = next((each for each in functions if not each.name.endswith(("next__", "iter__"))), None)
    if entry is None:
        return False
    names = {each.arg for each in ast.walk(entry.args) if isinstance(each, ast.arg)}
    return "timeout" in names or (None in given and bool(entry.args.kwarg or "kwargs" in names))


def only_a_safety_net_catches(line: Line, error: BaseException, asking: set[Line] | None = None) -> bool:
    """Whether the `try` that catches an error at this line names no kind of it, and holds a request too.

    `asking` has the lines that led to a request. Where they are not known, any catch-all counts.
    """
    kinds = {kind.__name__ for kind in type(error).__mro__}
    tries = (node for node in _nodes(line.file) if isinstance(node, ast.Try))
    for node in reversed([each for each in tries if any(_spans(inner, line) for inner in each.body)]):
        types = (ast.unparse(handler.type) if handler.type else "Exception" for handler in node.handlers)
        if named := kinds.intersection(re.findall(r"\w+", " ".join(types))):
            ours = [line] if asking is None else [each for each in asking if each.file == line.file]
            return named <= _CATCH_ALL and any(_spans(inner, each) for each in ours for inner in node.body)
    return False


@cache
def _statements(line: Line) -> list[ast.stmt]:
    return [each for each in _nodes(line.file) if isinstance(each, _SIMPLE) and _spans(each, line)]


def _enclosing(line: Line) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
    """The functions around a line, innermost first."""
    functions = (
        each for each in _nodes(line.file) if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)
    )
    return [each for each in functions if _spans(each, line)][::-1]


def _declared_shared(function: ast.stmt) -> list[str]:
    declarations = (each for each in ast.walk(function) if isinstance(each, ast.Global | ast.Nonlocal))
    return [name for each in declarations for name in each.names]


def _spans(node: ast.stmt, line: Line) -> bool:
    return node.lineno <= line.number <= (node.end_lineno or node.lineno)


@cache
def _nodes(file: str) -> list[ast.stmt]:
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
