"""Outside `mockserver/apis/`, no code knows a vendor's keys, routes, headers, variables, ids or sentences.

What counts as a vendor's is read from its own folder and from the table, so a new vendor is covered too.
"""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import mockserver
from mockserver import apis
from mockserver.script.format import schema_text

MOCK = Path(mockserver.__file__).parent

# These read or write scripts, some of whose keys are also OpenAI's.
SCRIPT_CODE = ("script/", "core/reply.py", "cassettes/converting/", "sweep/regression.py")
# Keys that are also ordinary words count only where they are read from an object.
PLAIN_KEYS = {"messages", "input", "instructions", "conversation", "function", "delta", "choices", "output"}
# The vendors' folders hold these names, but they are the mock's own or a framework's.
OURS = {"call_id", "tool_choice", "content_filter", "check_embedding_ctx_length", "x-should-retry"}

COMPOUND = re.compile(
    r"\b(?:[a-z]+(?:_[a-z0-9]+)+|response(?:\.[a-z_]+)+|(?:x|cf|apim|openai)(?:-[a-z]+)+)\b"
)
ID_PREFIX = r"\b(?:chatcmpl|(?:call|resp|msg|rs|fc|conv|toolu)_(?![a-z]))"
ROUTE = r"/(?:v1|chat/completions|responses|embeddings|conversations|deployments|models|messages)\b|\[DONE\]"
KEY_IN_PATTERN = r"""(?<=["|:])(?:choices|messages|delta)(?=["|)])"""
SENTENCE_WORDS = 5


def literals(source):
    """Each string in Python source, bar docstrings, with its line and the node that holds it."""
    for parent in ast.walk(ast.parse(source)):
        if isinstance(parent, ast.Expr):
            continue
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                text = node.value if isinstance(node.value, str) else node.value.decode("latin-1")
                yield node.lineno, text, parent


def phrases(text):
    words = text.split()
    runs = (" ".join(words[at : at + SENTENCE_WORDS]) for at in range(len(words) - SENTENCE_WORDS + 1))
    return {run for run in runs if "mock" not in run}


@cache
def script_words():
    """The script format's keys and values. Its names for an API's own events are not among them."""
    return set(re.findall(r'"([\w-]+)"', schema_text()))


@cache
def vendor_words():
    """The compound names and the phrases in the vendors' folders, the fields of their requests included."""
    names, said = set(), set()
    for file in MOCK.glob("apis/*/**/*.py"):
        source = file.read_text(encoding="utf-8")
        for _, text, _ in literals(source):
            names |= set(COMPOUND.findall(text))
            said |= (
                phrases(text) if re.search("checks|errors|refusals", str(file.relative_to(MOCK))) else set()
            )
        if file.name == "request.py":
            fields = (node.target for node in ast.walk(ast.parse(source)) if isinstance(node, ast.AnnAssign))
            names |= {field.id for field in fields if COMPOUND.fullmatch(getattr(field, "id", ""))}
    return {name for name in names - script_words() - OURS if not name.startswith("mock_")}, said


@cache
def table_pattern():
    names = [*apis.DIALECT_NAMES, *apis.environment("", "")]
    for vendor in apis.VENDORS:
        names += [*vendor.sdk_packages, *vendor.own_headers, *set(vendor.key_headers) - {"authorization"}]
    name = rf"(?<![a-z-])(?:{'|'.join(map(re.escape, names))})(?![a-z])"
    return re.compile("|".join([name, ID_PREFIX, ROUTE, KEY_IN_PATTERN]))


def leaks_in_text(text):
    names, said = vendor_words()
    return [
        *table_pattern().findall(text),
        *names.intersection(COMPOUND.findall(text)),
        *phrases(text) & said,
    ]


def is_read_as_key(node):
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", getattr(node.func, "id", "")) in (
            "get",
            "pop",
            "field_of",
            "objects_in",
        )
    return isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)


def is_equality(comparison):
    return isinstance(comparison.ops[0], ast.Eq | ast.NotEq)


def leaks(name, source):
    """Lines of the form `NAME:LINE: what`, for the file of this name below `mockserver/`."""
    if not name.endswith(".py"):
        lines = enumerate(source.splitlines(), 1)
        return [f"{name}:{number}: {each}" for number, line in lines for each in leaks_in_text(line)]
    shared_keys = set() if name.startswith(SCRIPT_CODE) else {"finish_reason", "tool_calls"} | PLAIN_KEYS
    keys = shared_keys | (PLAIN_KEYS - script_words())
    found = []
    for line, text, parent in literals(source):
        words = leaks_in_text(text)
        if text == "messages" or (text in keys and is_read_as_key(parent)):
            words.append(text)
        if (
            isinstance(parent, ast.Compare)
            and is_equality(parent)
            and text in (api.name for api in apis.APIS)
        ):
            words.append(text)
        found += [f"{name}:{line}: {word}" for word in words]
    return found


def test_no_vendor_is_known_outside_its_folder():
    found = []
    for file in MOCK.rglob("*"):
        name = file.relative_to(MOCK).as_posix()
        if file.suffix in (".py", ".js", ".html") and not name.startswith("apis/"):
            found += leaks(name, file.read_text(encoding="utf-8"))
    assert not found, "Ask the Api or the table for these:\n" + "\n".join(found)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("sweep/a.py", 'body.get("previous_response_id")'),
        ("sweep/a.py", 'chunk["choices"]'),
        ("sweep/a.py", 'field_of(choice, "finish_reason", str)'),
        ("script/a.py", 'body["messages"]'),
        ("sweep/a.py", 'KEYS = ("max_completion_tokens",)'),
        ("sweep/a.py", 'kind == "response.completed"'),
        ("sweep/a.py", 'api.name == "responses"'),
        ("sweep/a.py", 'dialect = "azure"'),
        ("server/a.py", 're.compile(r".*/chat/completions$")'),
        ("server/a.py", 'event == b"data: [DONE]"'),
        ("server/a.py", 'headers[b"x-request-id"]'),
        ("server/a.py", 'headers.get("api-key")'),
        ("server/a.py", 'f"OPENAI_BASE_URL={url}"'),
        ("cassettes/a.py", 'CONTENT = {"messages", "prompt"}'),
        ("cassettes/a.py", """re.compile(rb'"(?:choices|data)":')"""),
        ("server/a.py", 'f"chatcmpl-{noise}"'),
        ("server/a.py", 'given.startswith("resp_")'),
        ("server/a.py", 'fail("You exceeded your current quota, please check your plan.")'),
        ("server/inspector/assets/a.js", "const id = turn.tool_call_id;"),
    ],
)
def test_each_kind_of_leak_is_found(name, source):
    assert leaks(name, source)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("cassettes/converting/a.py", 'reply["choices"]; reply.get("finish_reason")'),
        ("sweep/a.py", 'finish in ("stop", "tool_calls"); "Set user_contains, or send fewer messages."'),
        ("sweep/a.py", '"""A docstring may mention previous_response_id."""'),
    ],
)
def test_the_script_format_and_prose_are_not_leaks(name, source):
    assert not leaks(name, source)
