"""The chat_mock fixture, in a pytest run of its own."""

import subprocess
import sys

import pytest

TESTS = """
import openai, pytest

ASK = {"model": "m", "messages": [{"role": "user", "content": "hi"}]}

def ask(**fields):
    try:
        return openai.OpenAI().chat.completions.create(**ASK | fields).choices[0].message.content
    except openai.BadRequestError:
        return None

@pytest.mark.parametrize("text", "abc")
def test_sync(chat_mock, text):
    chat_mock.load({"replies": [text], "api_key": "demanded"})
    assert ask() == text and len(chat_mock.requests) == 1

@pytest.mark.asyncio
@pytest.mark.chat_mock("script.yaml")
async def test_async(chat_mock):
    async with openai.AsyncOpenAI() as client:
        assert (await client.chat.completions.create(**ASK)).choices[0].message.content == "from a file"

@pytest.mark.chat_mock({"replies": ["a"]}, strict=False)
def test_opt_out(chat_mock):
    ask(functions=[])

@pytest.mark.chat_mock({"replies": ["a"]}, allow_unused=True)
def test_unused_allowed(chat_mock):
    pass

@pytest.mark.chat_mock({"replies": ["a"]})
def test_skipped(chat_mock):
    pytest.skip()

def test_bad_rejected(chat_mock):
    ask(functions=[])

def test_bad_unmatched(chat_mock):
    ask()

@pytest.mark.chat_mock({"replies": ["a"]})
def test_bad_unused(chat_mock):
    pass
"""


@pytest.mark.parametrize("options", [[], ["-n", "2"]], ids=["one process", "xdist"])
def test_the_fixture(pytester, options):
    pytester.makepyfile(TESTS)
    pytester.makefile(".yaml", script="replies: [from a file]")
    result = pytester.runpytest_subprocess(*options)
    result.assert_outcomes(passed=9, skipped=1, errors=3)
    result.stdout.fnmatch_lines_random(
        [
            "*400 rejected: Invalid 'functions': empty array*",
            "*400 unmatched: No rule matches*",
            "*never given: replies[[]0]",
            *(f"ERROR *test_bad_{name}*" for name in ("rejected", "unmatched", "unused")),
        ]
    )


def test_the_plugin_imports_nothing_of_the_mock_until_it_is_used():
    program = (
        "import sys, pytest; before = set(sys.modules); import mockserver.pytest_plugin;"
        "print(*sorted(set(sys.modules) - before))"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert loaded.split() == ["mockserver", "mockserver.pytest_plugin"]
