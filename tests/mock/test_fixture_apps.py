"""Apps as people write them, under the pytest plugin. A second mock stands in for the real API."""

import pytest

from mockserver import MockServer
from tests.mock.helpers import always

APP = """
import functools, openai

at_import = openai.OpenAI(max_retries=0)
cached = functools.cache(lambda: openai.OpenAI(max_retries=0))

def ask(client, text="hi", **fields):
    messages = [{"role": "user", "content": text}]
    return client.chat.completions.create(model="m", messages=messages, **fields).choices[0].message.content
"""
XDIST = pytest.mark.parametrize("options", [[], ["-n", "2"]], ids=["one process", "xdist"])


@pytest.fixture
def real(monkeypatch):
    with MockServer(always("from the real API") | {"api_key": "sk-real"}) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def run(pytester, real):
    def run(tests, *options, session=False):
        pytester.makeini(f"[pytest]\nchat_mock_session = {session}")
        pytester.makepyfile(app=APP, test_app="import app, openai, os, pytest\n" + tests)
        return pytester.runpytest_subprocess(*options)

    return run


@XDIST
def test_a_client_made_at_import_reaches_the_running_test(pytester, run, real, options):
    pytester.makeconftest("import app")
    tests = """
@pytest.mark.parametrize("text", "abcd")
def test_own_script(chat_mock, text):
    chat_mock.load({"replies": [text]})
    assert app.ask(app.at_import) == text and len(chat_mock.requests) == 1

@pytest.mark.chat_mock({"replies": ["a"]})
def test_needs_no_mock():
    pass

def test_bad_no_script():
    with pytest.raises(openai.BadRequestError):
        app.ask(app.at_import)

def test_unrelated():
    pass
"""
    result = run(tests, *options, session=True)
    result.assert_outcomes(passed=7, errors=1, warnings=0)
    result.stdout.fnmatch_lines(["This test has no script*", "ERROR *test_bad_no_script*"])
    assert not real.requests


BYPASS = """
def test_bypass(chat_mock):
    chat_mock.load({"rules": [{"reply": "scripted"}]})
    assert app.ask(app.at_import)

@pytest.mark.chat_mock({"replies": ["scripted"]})
def test_bypass_marked():
    assert app.ask(app.at_import)

def test_no_script(chat_mock):
    pass

@pytest.mark.chat_mock({"replies": ["scripted"]})
def test_skipped(chat_mock):
    pytest.skip()
"""


def test_a_client_that_bypasses_the_mock_gets_a_warning(run, real):
    result = run(BYPASS)
    result.assert_outcomes(passed=3, skipped=1, warnings=2)
    result.stdout.fnmatch_lines(["*test_app.py:3: NoRequestWarning: *set chat_mock_session = true*"])
    assert len(real.requests) == 2


def test_a_session_whose_url_was_replaced_still_warns(pytester, run, real):
    pytester.makepyfile(test_a=f"import os; os.environ.update({real.environment})")
    result = run(BYPASS, "-W", "error::mockserver.warnings.MockWarning", session=True)
    result.assert_outcomes(passed=3, skipped=1, errors=2)
    result.stdout.fnmatch_lines(["*NoRequestWarning: *replaced OPENAI_BASE_URL*"])


def test_a_cached_client_and_the_marker_alone(run, real):
    tests = """
pytestmark = pytest.mark.chat_mock({"replies": ["one", "two"]})

@pytest.mark.parametrize("text", "abc")
def test_cached(chat_mock, text):
    chat_mock.load({"replies": [text]})
    assert app.ask(app.cached()) == text and len(chat_mock.requests) == 1
    assert os.environ["OPENAI_BASE_URL"] == chat_mock.base_url

@pytest.fixture
def client():
    return openai.OpenAI()

def test_marker_alone(client):
    assert [app.ask(client), app.ask(app.cached())] == ["one", "two"]

def test_needs_no_mock():
    pass

def test_bad_unused():
    app.ask(app.cached())
"""
    result = run(tests)
    result.assert_outcomes(passed=6, errors=1)
    result.stdout.fnmatch_lines(["*never given: replies[[]1]", "ERROR *test_bad_unused*"])
    assert not real.requests


def test_an_async_client_is_shared_by_tests_with_loops_of_their_own(run):
    tests = """
shared = openai.DefaultAsyncHttpxClient()

@pytest.mark.asyncio
@pytest.mark.parametrize("stream", [False, False, True, True, False])
@pytest.mark.chat_mock({"replies": ["a"]})
async def test_async(stream):
    client = openai.AsyncOpenAI(http_client=shared, max_retries=0)
    messages = [{"role": "user", "content": "hi"}]
    raw = await client.chat.completions.with_raw_response.create(model="m", messages=messages, stream=stream)
    assert raw.headers["connection"] == "close"
    assert [chunk async for chunk in raw.parse()] if stream else raw.parse().choices
"""
    run(tests).assert_outcomes(passed=5)


def test_warnings_about_replies_and_scripts_can_fail_a_test(pytester, run):
    pytester.makefile(".yaml", dead="rules:\n  - reply: Your order\n  - reply: Never")
    tests = """
CALL = {"tool_calls": [{"name": "get_weather"}]}
fails = pytest.mark.filterwarnings("error::mockserver.warnings.MockWarning")

@pytest.mark.chat_mock({"replies": [CALL]})
def test_dropped_tools():
    app.ask(app.cached())

@pytest.mark.chat_mock("dead.yaml")
def test_dead_rule():
    assert app.ask(app.cached()) == "Your order"

@fails
@pytest.mark.chat_mock({"replies": [CALL | {"intended": True}]})
def test_intended():
    app.ask(app.cached())

@fails
@pytest.mark.chat_mock({"replies": [CALL]})
def test_bad_dropped_tools():
    app.ask(app.cached())
"""
    result = run(tests)
    result.assert_outcomes(passed=4, errors=1, warnings=2)
    result.stdout.fnmatch_lines_random(
        [
            "*test_app.py:*ReplyWarning: *calls get_weather, but the request offers no tools*",
            "*ScriptWarning: *dead.yaml:3: rules[[]1]: can never answer*",
            "ERROR *test_bad_dropped_tools*",
        ]
    )


@XDIST
def test_a_session_records_from_the_real_api_with_the_real_key(pytester, run, real, options):
    tests = """
@pytest.mark.chat_mock(cassette=True)
def test_recorded():
    assert app.ask(app.at_import) == "from the real API"
"""
    run(tests, "--chat-record=once", *options, session=True).assert_outcomes(passed=1)
    run(tests, session=True).assert_outcomes(passed=1)
    assert [entry.status for entry in real.requests] == [200]


@XDIST
def test_a_failure_shows_its_conversation_once(pytester, run, options):
    tests = """
pytestmark = pytest.mark.chat_mock({"replies": ["an answer"]})

def test_passes():
    app.ask(app.cached(), "quiet")

def test_bad_assertion():
    assert not app.ask(app.cached(), "in the call")

def test_bad_twice():
    app.ask(app.cached(), "in both", temperature=9)

def test_bad_teardown():
    with pytest.raises(openai.BadRequestError):
        app.ask(app.cached(), "at teardown", temperature=9)

@pytest.fixture
def broken():
    assert not app.ask(app.cached(), "in the setup")

def test_bad_setup(broken):
    pass

@pytest.mark.filterwarnings("ignore::mockserver.warnings.NoRequestWarning")
def test_bad_without_traffic():
    assert False
"""
    result = run(tests, "--show-capture=no", "--tb=short", "--junitxml=report.xml", *options)
    result.assert_outcomes(passed=2, failed=3, errors=3)
    shown = sorted(line for line in result.outlines if line.startswith("  > user: "))
    assert shown == [
        f"  > user: {text}" for text in ("at teardown", "in both", "in the call", "in the setup")
    ]
    assert result.stdout.str().count("- chat_mock conversation -") == 4
    assert "assistant: an answer" in (pytester.path / "report.xml").read_text(encoding="utf-8")


STARTING = """
def start(text):
    try:
        app.ask(app.at_import, text)
    except openai.BadRequestError:
        pass

@pytest.fixture(scope="module")
def wide():
    start("in the setup")
    yield
    start("in the teardown")
"""


def test_a_request_outside_any_test_fails_the_run(run):
    tests = """
start("at import")

@pytest.mark.xfail
def test_bad_first():
    assert False

def test_unrelated(chat_mock):
    pass

def test_bad_setup(wide, chat_mock):
    pass

def test_between():
    pass

def test_bad_last():
    pass
"""
    result = run(STARTING + tests, session=True)
    result.assert_outcomes(passed=4, xfailed=1, errors=3)
    result.stdout.fnmatch_lines(
        ["*outside any test*", "ERROR *test_bad_first*", "ERROR *test_bad_setup*", "ERROR *test_bad_last*"]
    )


@pytest.mark.parametrize("remedy", ["load({'rules': [{'reply': 'a'}]})", "strict = False"])
def test_a_request_outside_any_test_can_be_answered_or_allowed(run, remedy):
    tests = f"""
@pytest.fixture(scope="session", autouse=True)
def remedy(chat_mock_server):
    chat_mock_server.{remedy}

def test_started(wide, chat_mock):
    pass
"""
    run(STARTING + tests, session=True).assert_outcomes(passed=1)


def test_a_second_load_warns_of_replies_never_given_and_the_summary_has_the_cause(run, monkeypatch):
    tests = """
pytestmark = pytest.mark.chat_mock({"replies": ["a default"]})

def talk(mock, *scripts):
    for replies in scripts:
        mock.load({"replies": replies})
        app.ask(app.cached())

def test_forgets(chat_mock):
    talk(chat_mock, ["a", "b"], ["c"])

def test_gives_all(chat_mock):
    talk(chat_mock, ["a"], ["c"])

@pytest.mark.chat_mock(allow_unused=True)
def test_allowed(chat_mock):
    talk(chat_mock, ["a", "b"], ["c"])

def test_bad(chat_mock):
    talk(chat_mock, ["a", "b"])
"""
    monkeypatch.setenv("COLUMNS", "120")
    result = run(tests)
    result.assert_outcomes(passed=4, errors=1, warnings=1)
    result.stdout.fnmatch_lines(
        [
            "*::test_forgets",
            "*UnusedReplyWarning: *never given: replies[[]1]",
            "ERROR *test_bad - Failed: chat_mock: never given: replies[[]1]",
        ]
    )
