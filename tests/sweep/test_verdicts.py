"""Who is accused, and who is not."""

import pytest

from mockserver import MockServer

TEXT = """
@pytest.mark.chat_mock({"replies": ["It is sunny in Paris today."]})
def test_it():
    assert app.ask() == "It is sunny in Paris today."
"""
CHECKED = "def ask():\n    text, finish = streamed()\n    if finish != 'stop':\n        {}\n    return text"


def test_an_app_that_passes_damage_on_is_silent_and_fails_only_under_strict(sweep):
    app = "def ask():\n    return streamed()[0]"
    swept = sweep(app, TEXT, "--chat-sweep-only=faults")

    assert swept.marks == {"test_it": "S..SSS"}
    assert swept.status == 0
    assert [verdict for verdict, _ in swept.bugs] == ["SILENT"] * 3
    assert "had said only 'It is sunny'. Only the test objected: assert 'It is sunny' ==" in swept.report
    assert "Other verdicts: 2 noticed." in swept.report
    assert sweep(app, TEXT, "--chat-sweep-only=cut-text", "--chat-sweep-strict").status == 1


@pytest.mark.parametrize(
    "reaction",
    [
        "raise RuntimeError('cut')",
        "assert finish == 'stop'",
        "return 'Sorry.'",
        "return None",
        "return text + ' [cut]'",
        "return streamed()[0]",
        "print('cut', file=sys.stderr)",
        "logging.warning('cut at %s', time.time())",
        "warnings.warn('cut')",
    ],
)
@pytest.mark.parametrize("capture", ["fd", "no"])
def test_any_reaction_to_damage_will_do(sweep, reaction, capture):
    only = "--chat-sweep-only=cut-text,length-text"
    swept = sweep(CHECKED.format(reaction), TEXT, only, "--chat-sweep-strict", f"--capture={capture}")

    assert (swept.marks, swept.status) == ({"test_it": ".."}, 0)


@pytest.mark.parametrize(
    "check", ["assert app.ask().text == 'It is sunny.'", "result = app.ask(); assert 'sunny' in result.text"]
)
def test_a_flag_that_no_assertion_reads_counts_as_noticing(sweep, check):
    app = """
    class Result:
        def __init__(self, text, finish):
            self.text, self.whole, self.at = text, finish == "stop", time.perf_counter()

    def ask():
        return Result(*streamed())
    """
    tests = f"@pytest.mark.chat_mock({{'replies': ['It is sunny.']}})\ndef test_it():\n    {check}"

    assert sweep(app, tests, "--chat-sweep-only=cut-text").marks == {"test_it": "."}
    blind = app.replace('finish == "stop"', "True")
    assert sweep(blind, tests, "--chat-sweep-only=cut-text").marks == {"test_it": "S"}


REPORTING = """
import pathlib, sqlite3
db = sqlite3.connect(":memory:")
db.execute("create table answers(whole)")
apart = logging.Logger("apart")

def append(text):
    with open("history", "a") as file:
        file.write(text)

def renamed(text):
    pathlib.Path("draft").write_text(text)
    os.replace("draft", "status")

def ask():
    text, finish = streamed()
    whole = {}
    {}
    return text
"""


@pytest.mark.parametrize(
    ("report", "blind"),
    [
        ("logging.getLogger('app').debug('whole: %s', whole)", "S"),
        ("logging.LoggerAdapter(apart, {}).info('whole: %s', whole)", "S"),
        ("logging.info('asked', extra={'whole': whole})", "S"),
        ("append(f'{time.time()} {whole}')", "S"),
        ("renamed(str(whole))", "S"),
        ("db.execute('insert into answers values(?)', [whole])", "S"),
        ("pathlib.Path('status').write_bytes(bytes([0, whole]))", "?"),
    ],
)
def test_a_log_a_file_or_a_database_may_hold_the_reaction(sweep, report, blind):
    def marks(whole):
        return sweep(REPORTING.format(whole, report), TEXT, "--chat-sweep-only=cut-text").marks["test_it"]

    assert (marks("finish == 'stop'"), marks("True")) == (blind.replace("S", "."), blind)


def test_a_reply_that_is_merely_kept_is_not_noticed(sweep):
    tests = """
    ANSWER = "It is sunny in Paris today."
    pytestmark = pytest.mark.chat_mock({"replies": [ANSWER]})

    def test_object():
        reply = app.create()
        assert reply.choices[0].message.content == ANSWER

    def test_json():
        reply = app.create().to_dict()
        assert reply["choices"][0]["message"]["content"] == ANSWER

    def test_loop():
        text = ""
        for chunk in app.create(stream=True):
            text += chunk.choices[0].delta.content or ""
        assert text == ANSWER

    def test_stored(tmp_path):
        reply = app.create()
        (tmp_path / "reply").write_text(reply.to_json())
        assert reply.choices[0].message.content == ANSWER

    def test_checked():
        reply = app.create()
        assert reply.choices[0].finish_reason == "stop"
    """
    swept = sweep("", tests, "--chat-sweep-only=cut-text,length-text")

    assert list(swept.marks.values()) == ["?", "?", "??", "?", "."]
    assert "nothing says that the app read it" in swept.report


def test_a_turning_second_or_a_busy_machine_does_not_hide_silence(sweep):
    app = """
    import datetime

    def ask():
        text, finish = streamed()
        slow = finish is None  # so only the damaged run meets them

        async def step():
            asyncio.get_running_loop().slow_callback_duration = 0 if slow else 60

        asyncio.run(step(), debug=True)
        return text, datetime.datetime(2026, 1, 1, second=slow)
    """

    assert sweep(app, TEXT.replace("ask()", "ask()[0]"), "--chat-sweep-only=cut-text").marks == {
        "test_it": "S"
    }


def test_ids_and_times_in_the_output_do_not_hide_silence(sweep):
    app = "import uuid\ndef ask():\n    print(time.time(), uuid.uuid4(), 'asking')\n    return streamed()[0]"

    assert sweep(app, TEXT, "--chat-sweep-only=cut-text").marks == {"test_it": "S"}


@pytest.mark.parametrize(
    ("body", "marks"),
    [
        (
            "try: return json.loads(text)\n    except ValueError: return print(text) or {}",
            ".",
        ),
        ("import jiter\n    return jiter.from_json(text.encode(), partial_mode='trailing-strings')", "S"),
    ],
)
def test_cut_json_is_silent_only_if_it_is_mended(sweep, body, marks):
    tests = """
    @pytest.mark.chat_mock({"replies": [{"json": {"days": [1], "city": "Paris"}}]})
    def test_it():
        assert app.ask() == {"days": [1], "city": "Paris"}
    """
    app = f"def ask():\n    text = create().choices[0].message.content\n    {body}"

    assert sweep(app, tests, "--chat-sweep-only=length-text").marks == {"test_it": marks}


@pytest.mark.parametrize(
    ("result", "marks"),
    [
        ("message.content", "S"),
        ("message.content or ''", "S"),
        ("message.content or 'Sorry.'", "?"),
        ("message.refusal or message.content", "."),
        ("None if message.refusal else message.content", "."),
    ],
)
def test_a_refusal_is_silent_only_if_it_becomes_an_empty_answer(sweep, result, marks):
    app = f"def ask():\n    message = create().choices[0].message\n    return {result}"

    assert sweep(app, TEXT, "--chat-sweep-only=refusal").marks == {"test_it": marks}


def test_a_test_that_does_not_look_leaves_the_fault_unchecked(sweep):
    swept = sweep(
        "def ask():\n    return streamed()[0]", TEXT.replace("==", "or"), "--chat-sweep-only=cut-text"
    )

    assert swept.marks == {"test_it": "?"}
    assert "unchecked, test_app.py::test_it: It ends as on a whole reply, but shows nothing" in swept.report


def test_a_question_that_is_always_asked_twice_is_no_retry(sweep):
    tests = "@pytest.mark.chat_mock({'rules': [{'reply': 'It is sunny.'}]})\ndef test_it():\n    app.ask()"
    swept = sweep("def ask():\n    return streamed(), streamed()", tests, "--chat-sweep-only=cut-text")

    assert swept.marks == {"test_it": "?"}


@pytest.mark.parametrize(
    ("shown", "marks"),
    [
        ("usage and print(usage.total_tokens, 'tokens')", "S"),
        ("usage or print('It may have been cut.')", "."),
    ],
)
def test_having_no_token_counts_to_show_is_not_noticing(sweep, shown, marks):
    app = f"""
    def ask():
        chunks = list(create(stream=True, stream_options={{"include_usage": True}}))
        usage = chunks[-1].usage
        {shown}
        return "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)
    """

    assert sweep(app, TEXT, "--chat-sweep-only=cut-text").marks == {"test_it": marks}


LOOP = """
def ask():
    message = create(tools=TOOLS).choices[0].message
    call = message.tool_calls[0]
    try:
        result = weather(**json.loads(call.function.arguments))
    except ValueError:
        result = {}
    told = [message, {{"role": "tool", "tool_call_id": call.id, "content": result}}]
    return create(history=told, tools=TOOLS).choices[0].message.content

def weather(city="Rome"):
    return city + ": sunny"
"""
CALLING = """
CALL = {"tool_calls": [{"name": "get_weather", "arguments": {"city": "Paris"}}]}

@pytest.mark.chat_mock({"rules": [{"when": {"turn": 1}, "reply": CALL}, {"when": WHEN, "reply": "Sunny."}]})
def test_it():
    assert app.ask() == "Sunny."
"""


@pytest.mark.parametrize(
    ("recovery", "when", "marks"),
    [
        ("weather()", {}, "S"),
        ("weather()", {"tool_result_contains": "Paris"}, "S"),
        ("weather('unknown')", {"tool_result_contains": "Paris"}, "S"),
        ("'Error: sunny'", {}, "."),
        ("'Those arguments are not JSON.'", {}, "."),
        ("'Those arguments are not JSON.'", {"tool_result_contains": "Paris"}, "?"),
    ],
)
def test_a_tool_that_runs_on_broken_arguments_shows_in_the_next_request(sweep, recovery, when, marks):
    swept = sweep(LOOP.format(recovery), f"WHEN = {when}" + CALLING, "--chat-sweep-only=broken-arguments")

    assert swept.marks == {"test_it": marks}
    assert ("The app ran the tool, and sent back '" in swept.report) == (marks == "S")
    assert ("off-script" in swept.report) == (marks == "?")


@pytest.mark.parametrize(
    ("change", "marks"),
    [("pass", "...S"), ("if hasattr(message, 'reasoning_content'): call.id = None", "..?S")],
    ids=["echo", "bad echo"],
)
def test_a_recorded_tool_loop_is_judged_like_a_scripted_one(sweep, monkeypatch, change, marks):
    app = LOOP.format("weather('unknown')").replace("    try:", f"    {change}\n    try:")
    tests = "@pytest.mark.chat_mock(cassette='tape.yaml')\ndef test_it():\n    assert app.ask() == 'Sunny.'"
    only = "--chat-sweep-only=gemini,null-fields,reasoning-first,broken-arguments"
    call = {"name": "get_weather", "arguments": {"city": "Paris"}}
    with MockServer({"replies": [{"tool_calls": [call]}, "Sunny."]}) as upstream:
        monkeypatch.setenv("CHAT_MOCK_UPSTREAM", upstream.base_url)
        swept = sweep(app, tests, only, "--chat-record=once", subprocess=True)

    assert swept.marks == {"test_it": marks}


def test_an_app_that_echoes_the_sdks_message_survives_every_variation(sweep):
    swept = sweep(LOOP.format("''"), "WHEN = {}" + CALLING, "--chat-sweep-only=variations")

    assert set(swept.marks["test_it"]) == {"."}


@pytest.mark.parametrize(
    ("app", "reason"),
    [
        ("@functools.cache\ndef ask():\n    return streamed()[0]", "it makes other requests"),
        (
            "said = []\ndef ask():\n    said.append({'role': 'user', 'content': 'x'})\n"
            "    return create(history=said).choices[0].message.content",
            "it makes other requests",
        ),
    ],
)
def test_a_test_with_a_memory_is_unrepeatable(sweep, app, reason):
    swept = sweep(app, TEXT)

    assert (swept.marks, swept.status) == ({"test_it": "?"}, 0)
    assert f"Run again with nothing changed, {reason}" in swept.report


@pytest.mark.parametrize("failing", ["len(runs) == 3", "len(runs) >= 3"])
def test_a_failure_that_the_variation_did_not_cause_is_no_bug(sweep, failing):
    app = f"runs = []\ndef ask():\n    runs.append(1)\n    return streamed()[0] * (not {failing})"
    swept = sweep(app, TEXT, "--chat-sweep-only=azure")

    assert (swept.marks, swept.status) == ({"test_it": "?"}, 0)
    assert "unrepeatable" in swept.report


def test_a_spoilt_test_lists_only_the_changes_that_fit_it(sweep):
    app = "runs = []\ndef ask():\n    runs.append(1)\n    return streamed()[0] * (len(runs) < 3)"
    swept = sweep(app, TEXT, "--chat-sweep-only=azure,keepalive,crlf,cut-arguments")

    assert "no longer passes with nothing changed. [crlf]" in swept.report
    assert "a Responses stream [keepalive]" in swept.report


def test_a_tests_own_faults_are_left_alone(sweep):
    tests = """
    @pytest.mark.chat_mock({"replies": [{"pieces": ["a", "b", "c"], "fault": {"end_after": 3}}]})
    def test_it():
        assert app.streamed() == ("ab", None)
    """
    swept = sweep("", tests)

    assert (swept.marks, swept.status) == ({"test_it": ""}, 0)
    assert sweep("", tests, "--chat-sweep-strict").status == 1  # nothing was judged


@pytest.mark.parametrize(
    "app",
    [
        "def ask():\n    text, finish = streamed()\n    while not finish:\n        try:\n"
        "            time.sleep(60)\n        except Exception:\n            pass\n    return text",
        "async def wait(finish):\n    await (asyncio.sleep(0) if finish else asyncio.sleep(60))\n"
        "def ask():\n    text, finish = streamed()\n    asyncio.run(wait(finish))\n    return text",
    ],
)
def test_a_hang_is_ended_and_is_a_finding(sweep, app):
    only = "--chat-sweep-only=cut-text,length-text"
    swept = sweep(app, TEXT, only, "--chat-sweep-timeout=2", subprocess=True)

    assert swept.marks == {"test_it": "HS"}
    assert swept.bugs[0] == ("HUNG", "Still running after 2 s.")
    assert "sleep(60)" in swept.report.partition("Stuck at app.py:")[2]


@pytest.mark.parametrize(
    ("host", "variation", "change"),
    [("", "gemini", "call.id = call.id or None"), ("'host': 'groq', ", "reasoning-first", "pass")],
)
def test_one_hosts_reply_is_not_held_to_anothers_rules(sweep, host, variation, change):
    app = LOOP.format("''").replace("    try:", f"    {change}\n    try:")
    tests = "WHEN = {}" + CALLING.replace('{"rules"', "{" + host + '"rules"')
    swept = sweep(app, tests, f"--chat-sweep-only={variation}")

    assert (swept.marks, swept.status) == ({"test_it": "?"}, 0)
    assert "Its next request was refused" in swept.report
