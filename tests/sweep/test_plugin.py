"""The sweep inside pytest: what it reruns, what it leaves alone, and what it reports."""

import shlex
import sys

import pytest

from mockserver import MockServer

FIRST_CHOICE = """
def ask():
    return "".join(chunk.choices[0].delta.content or "" for chunk in create(stream=True))
"""
TWO_TESTS = """
pytestmark = pytest.mark.chat_mock({"replies": ["Hello there."]})

def test_one():
    assert app.ask() == "Hello there."

@pytest.mark.parametrize("case", ["a b"])
def test_two(case):
    assert app.ask() == "Hello there."
"""
SOME = "--chat-sweep-only=azure,usage-chunk,crlf,interleave"


def test_one_bug_is_one_entry_with_its_line_its_hosts_and_its_command(sweep):
    swept = sweep(FIRST_CHOICE, TWO_TESTS, SOME)

    assert swept.status == 1
    assert swept.bugs == [("BROKE", "IndexError: list index out of range")]
    assert 'Raised at app.py:16 return "".join(chunk.choices[0]' in swept.report
    assert "Hosts: Azure OpenAI. Or [usage-chunk]" in swept.report
    assert "Tests test_app.py::test_one and 1 more" in swept.report
    assert "parallel tool calls in a stream [interleave]" in swept.report
    assert "2 passed, 1 broke" in swept.report


def test_bugs_that_an_app_wraps_in_one_error_stay_apart(sweep):
    app = """
    def ask():
        try:
            choices = [chunk.choices[0] for chunk in create(stream=True)]
            return "".join(choice.delta.content or "" for choice in choices)
        except Exception as error:
            raise RuntimeError("No answer") from error
    """
    swept = sweep(app, TWO_TESTS, "--chat-sweep-only=azure,choice-without-delta", "-k", "one")

    assert [title.partition(":")[2].split()[3] for _, title in swept.bugs] == [
        "IndexError:",
        "AttributeError:",
    ]
    assert "Raised at app.py:17 choices = [" in swept.report


def test_the_rerun_command_tries_only_that(sweep):
    command = sweep(FIRST_CHOICE, TWO_TESTS, SOME, "-k", "two").text.partition("Rerun")[2].partition("\n")[0]

    again = sweep(FIRST_CHOICE, TWO_TESTS, *shlex.split(command)[1:])
    assert again.marks == {} and "test_two[a b] B [1/1]" in again.text


def test_a_written_script_used_as_its_header_says_fails_while_the_bug_remains(sweep, pytester):
    test = """
{}
def test_it(chat_mock):
    chat_mock.load({{"replies": ["Hello there."]}})
    {}
    assert app.ask() == "Hello there."
"""
    sweep(FIRST_CHOICE, test.format("", ""), "--chat-sweep-only=azure", "--chat-sweep-out=out")
    script = (pytester.path / "out/test_it-azure.yaml").read_text()
    kept = test.format(*(line[4:] for line in script.splitlines() if line.startswith("#   ")))
    mended = FIRST_CHOICE.replace("True))", "True) if chunk.choices)")

    assert "FAILED test_app.py::test_it - IndexError" in sweep(FIRST_CHOICE, kept).text
    sweep(mended, kept, "--chat-sweep-only=crlf").result.assert_outcomes(passed=1)


def test_xdist_gives_the_same_report(sweep):
    swept = sweep(FIRST_CHOICE, TWO_TESTS, SOME, "-p", "xdist.plugin", "-n", "2", subprocess=True)

    assert swept.status == 1
    assert swept.marks["test_one"] == "BB."
    assert swept.bugs == [("BROKE", "IndexError: list index out of range")]
    assert "and 1 more" in swept.report


def test_async_unittest_class_and_function_replies(sweep):
    app = """
    async def pieces(client):
        messages = [{"role": "user", "content": "hi"}]
        async for chunk in await client.chat.completions.create(model="m", messages=messages, stream=True):
            yield chunk.choices[0].delta.content or ""

    async def ask_later():
        async with openai.AsyncOpenAI() as client:
            return "".join([piece async for piece in pieces(client)])
    """
    tests = """
    from mockserver import MockServer

    @pytest.mark.asyncio
    async def test_async(chat_mock):
        chat_mock.load({"replies": [lambda request: "Hello " + request["model"]]})
        assert await app.ask_later() == "Hello m"

    class TestState:
        def test_class(self, chat_mock):
            assert not vars(self)
            self.used = chat_mock.load({"replies": ["Hello there."]})
            assert app.ask() == "Hello there."

    class TestOwnServer(unittest.IsolatedAsyncioTestCase):
        def setUp(self):
            from unittest.mock import patch
            mock = MockServer({"replies": ["Hello there."]})
            mock.start()
            self.addCleanup(mock.close)
            (patched := patch.dict(os.environ, mock.environment)).start()
            self.addCleanup(patched.stop)

        async def test_unittest(self):
            with self.subTest():
                self.assertEqual(await app.ask_later(), "Hello there.")
    """
    plugin = ["-p", "pytest_asyncio.plugin", "-o", "asyncio_default_fixture_loop_scope=function"]
    only = "--chat-sweep-only=azure,crlf,cut-text"
    swept = sweep(app + FIRST_CHOICE.replace("\n", "\n    "), tests, only, *plugin, subprocess=True)

    assert swept.marks == dict.fromkeys(
        ["test_async", "TestState::test_class", "TestOwnServer::test_unittest"], "B.S"
    )
    assert "async for chunk in await client.chat" in swept.report.partition("Asked at app.py:")[2]
    assert swept.result.parseoutcomes().keys() <= {"passed", "broke", "silent", "subtests"}


def test_only_tests_that_pass_and_use_the_mock_are_rerun(sweep):
    tests = """
    def test_fails(chat_mock):
        chat_mock.load({"replies": ["a"]})
        assert app.ask() == "b"

    def test_leaves_a_reply(chat_mock):
        chat_mock.load({"replies": ["a", "b"]})
        app.ask()

    def test_needs_no_mock():
        pass

    @pytest.mark.chat_mock({"replies": ["a"]}, sweep=False)
    def test_opts_out():
        app.ask()
    """
    swept = sweep(FIRST_CHOICE, tests)

    assert swept.marks == {}
    assert "Nothing was swept" in swept.report


def test_skipping_for_the_project_and_for_one_test(sweep, pytester):
    pytester.makeini("[pytest]\nchat_sweep_skip = usage-chunk, faults")
    tests = TWO_TESTS.replace("def test_one", "@pytest.mark.chat_mock(sweep_skip='azure')\ndef test_one")
    swept = sweep(FIRST_CHOICE, tests, "--chat-sweep-skip=choice-without-delta", "-k", "one")

    assert (set(swept.marks["test_one"]), swept.status) == ({"."}, 0)
    assert sweep(FIRST_CHOICE, tests, "--chat-sweep-only=usage-chunk").marks["test_one"] == "B"


@pytest.mark.parametrize(
    ("marker", "option", "message"),
    [
        ("", "--chat-sweep-only=Gemeni", "no variation or fault 'Gemeni'. Did you mean 'gemini'?"),
        ("", "--chat-sweep-skip=all", "nothing left to try"),
        ("", "--chat-sweep-timeout=0", "above 0"),
        ("", "--chat-sweep-out=app.py", "app.py"),
        (", sweep_skip=['azur']", "-q", "test_one: sweep_skip: the sweep has no variation or fault 'azur'"),
    ],
)
def test_a_mistake_is_refused_before_any_test_runs(sweep, marker, option, message):
    swept = sweep(FIRST_CHOICE, TWO_TESTS.replace('"]})', '"]}' + marker + ")"), option)

    assert swept.status == pytest.ExitCode.USAGE_ERROR
    assert message in swept.result.stderr.str()


def test_session_fixtures_last_through_the_sweep_and_their_errors_are_reported(sweep):
    fixture = """
starts = []

@pytest.fixture(scope="session", autouse=True)
def database():
    starts.append(1)
    yield
    raise RuntimeError(f"started {len(starts)} time")
"""
    swept = sweep(FIRST_CHOICE, fixture + TWO_TESTS, "--chat-sweep-only=crlf")

    assert swept.marks["test_one"] == "."
    assert "RuntimeError: started 1 time" in swept.text
    swept.result.assert_outcomes(passed=2, errors=1)


def test_a_cassette_is_swept_without_reaching_the_upstream(sweep, pytester, monkeypatch):
    tests = (
        "@pytest.mark.chat_mock(cassette='tape.yaml')\ndef test_it():\n    assert app.ask() == 'Hello there.'"
    )
    tape = pytester.path / "tape.yaml"
    with MockServer({"rules": [{"reply": "Hello there."}]}) as upstream:
        monkeypatch.setenv("CHAT_MOCK_UPSTREAM", upstream.base_url)
        options = ["--chat-sweep-only=azure,gemini,cut-text,rate-limit", "--chat-sweep-out=out"]
        swept = sweep(FIRST_CHOICE, tests, *options, "--chat-record=rewrite", subprocess=True)

    assert swept.marks == {"test_it": "B.S."}
    assert len(upstream.requests) == tape.read_text().count("- request:") == 1
    assert "Hello" in (pytester.path / "out/test_it-azure.yaml").read_text()


def test_a_test_with_its_own_responder_is_not_rerun(sweep):
    tests = """
    from mockserver import load_script
    from mockserver.responders.scripted import ScriptResponder

    class Own:
        inner, calls = ScriptResponder(load_script({"rules": [{"reply": "a"}]})), 0
        unused = inner.unused

        def respond(self, request):
            Own.calls += 1
            assert Own.calls == 1
            return self.inner.respond(request)

    def test_it(chat_mock):
        chat_mock.load(Own())
        app.ask()
    """
    swept = sweep(FIRST_CHOICE, tests)

    assert swept.marks == {"test_it": "?"}
    assert "might call an upstream" in swept.report


def test_requests_made_side_by_side_are_judged_and_reproduced(sweep, pytester):
    app = """
    import concurrent.futures, random

    def one(name):
        time.sleep(random.random() / 100)
        return streamed(name)[0]

    def ask():
        with concurrent.futures.ThreadPoolExecutor() as pool:
            return list(pool.map(one, "abc"))
    """
    tests = """
    @pytest.mark.chat_mock({"rules": [{"reply": lambda r: r["messages"][0]["content"] + " is for apple"}]})
    def test_it():
        assert app.ask() == [name + " is for apple" for name in "abc"]
    """
    swept = sweep(app, tests, "--chat-sweep-only=cut-text", "--chat-sweep-out=out")

    assert set(swept.marks["test_it"]) == {"S"}
    assert "when:" in (pytester.path / "out/test_it-cut-text.yaml").read_text()


def test_the_users_text_cannot_drive_the_terminal(sweep):
    app = "def ask():\n    if not list(create(stream=True))[0].choices: raise ValueError('\\x1b[2J')"
    tests = "@pytest.mark.chat_mock({'replies': ['a']})\ndef test_it():\n    app.ask()"

    assert sweep(app, tests, "--chat-sweep-only=azure").bugs == [("BROKE", r"ValueError: \x1b[2J")]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_reports_what_was_found(sweep, pytester):
    tests = """
pytestmark = pytest.mark.chat_mock({"rules": [{"reply": "Hello there."}]})

def test_it():
    if app.ask() == "Hello":
        os.kill(os.getpid(), 2)
        time.sleep(60)
"""
    swept = sweep(FIRST_CHOICE, tests, "--chat-sweep-only=azure,cut-text", subprocess=True)

    assert swept.status == pytest.ExitCode.INTERRUPTED
    assert swept.bugs == [("BROKE", "IndexError: list index out of range")]
    assert "Interrupted: this is what was found so far." in swept.report
