"""Case files as users write them."""

import re
from pathlib import Path

import pytest

from conformance.corpus import Corpus
from mockserver.documents import DocumentError

CLEAN = """\
version: 1
defaults:
  level: must
cases:
  - id: mine/topic/one
    title: Café
    modes: [plain, stream]
    script:
      replies: [pong]
    assistant: {tools: [get_time]}
    steps:
      - {do: ask, turns: [{text: hi}]}
    expect:
      answer: {text: pong}
"""


def read(tmp_path, text):
    path = tmp_path / "mine.yaml"
    path.write_bytes(text.encode())
    corpus = Corpus()
    corpus.read(path)
    return corpus.cases


def test_modes_make_twins_whose_features_follow_from_their_steps(tmp_path):
    assert [(case.id, case.level, case.features) for case in read(tmp_path, CLEAN)] == [
        ("mine/topic/one", "must", ["ask", "tools"]),
        ("mine/topic/one-streamed", "must", ["ask", "stream", "tools"]),
    ]


def test_a_case_for_both_apis_is_also_in_a_suite_of_its_own(tmp_path):
    cases = read(tmp_path, CLEAN.replace("modes: [plain, stream]", "apis: [chat, responses]"))
    assert [(case.id, case.api, case.features) for case in cases] == [
        ("mine/topic/one", "chat", ["ask", "tools"]),
        ("mine-responses/topic/one", "responses", ["ask", "responses", "tools"]),
    ]


@pytest.mark.parametrize("reason", ["length", "eos", "STOP", "{$unlisted: lenght}"])
def test_a_host_s_own_finish_reason_is_no_typo(tmp_path, reason):
    assert read(tmp_path, CLEAN.replace("{text: pong}", f"{{finish_reason: {{$not: {reason}}}}}"))


def test_a_file_saved_on_windows_is_the_same(tmp_path):
    assert read(tmp_path, "\ufeff" + CLEAN.replace("\n", "\r\n")) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("version: 1", "version: 2\nnovelty: 1", 1, "Upgrade"),
        ("level: must", "level: mst", 3, "Did you mean 'must'"),
        ("level: must", "level: must\n  requirements: [IN-99]", 4, "unknown requirement 'IN-99'"),
        ("level: must", "sources: []", 5, "has no `level`"),
        ("mine/topic/one", "One", 5, "regex"),
        ("[get_time]", "[get_time, get_wether]", 10, "Did you mean 'get_weather'"),
        ("[get_time]}", "[], output: WetherReport}", 10, "Did you mean 'WeatherReport'"),
        (
            "assistant: {tools: [get_time]}",
            "assistant: {}\n    agents: [{type: openai, middleware: [{type: function_call, derived: [ad]}]}]",
            11,
            "Did you mean 'add'",
        ),
        ("{text: pong}", "{finish_reason: {$not: lenght}}", 14, "Did you mean 'length'"),
        ("{text: pong}", "{finish_reason: {$not: {$any_of: [eos, stpo]}}}", 14, "Did you mean 'stop'"),
        ("title", "titel", 6, "Did you mean 'title'"),
        ("modes: [plain, stream]", "features: [tool-loop]", 7, "Did you mean 'tool_loop'"),
        ("[pong]", "[{contnet: pong}]", 9, "Did you mean 'content'"),
        ("    assistant: {tools: [get_time]}\n", "", 11, "needs an `assistant`"),
        ("modes: [plain, stream]", "apis: [respones]", 7, "Did you mean 'responses'"),
        ("{tools: [get_time]}", "{store: false}", 10, "needs `apis: [responses]`"),
        ("{tools: [get_time]}", "{options: {seed: 1}}\n    apis: [responses]", 10, "no such option"),
        ("do: ask", "do: aks", 12, "Did you mean 'ask'"),
        ("answer:", "anser:", 14, "Did you mean 'answer'"),
        ("{text: pong}", "{txt: null}", 14, "Did you mean 'text'"),
        ("{text: pong}", "{text: {$contain: p}}", 14, "Did you mean '$contains'"),
        ("{text: pong}", "{text: {$any_of: p}}", 14, "takes a list"),
        ("{text: pong}", "{text: {$regex: (}}", 14, "bad regular expression"),
        ("answer: {text: pong}", "error: {kind: http}", 14, "unknown value 'http'"),
        ("answer: {text: pong}", "steps: [{}, {}]", 14, "each of the 1 steps"),
        ("    expect:\n      answer: {text: pong}\n", "", 5, "expects nothing"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, line, message):
    with pytest.raises(DocumentError, match=rf"mine\.yaml:{line}: .*{re.escape(message)}"):
        read(tmp_path, CLEAN.replace(old, new))


def test_a_step_cannot_use_a_later_reply(tmp_path):
    steps = "{do: generate, messages: [{type: reply_of, step: 0}]}\n    agents: [{type: openai}]"
    with pytest.raises(DocumentError, match="only to an earlier step"):
        read(tmp_path, CLEAN.replace("{do: ask, turns: [{text: hi}]}", steps))


def test_a_bundled_id_cannot_be_given_to_another_case(cli):
    Path("mine.yaml").write_text(
        CLEAN.replace("mine/topic/one", "autogen/inbound/own-text"), encoding="utf-8"
    )
    done = cli("list", "--cases", "mine.yaml")
    assert (done.code, "another case has the id autogen/inbound/own-text" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("pattern", "meant"),
    [
        ("requests: [{temprature: null}]", "temperature"),
        ("requests: {$last: {messages: {$every: {rloe: {$absent: true}}}}}", "role"),
        ("requests: [{tools: [{function: {paramters: null}}]}]", "parameters"),
        ("requests: [{http: {headers: {authorisation: null}}}]", "authorization"),
        ("requests: [{messages: {$distinct: tool_callid}}]", "tool_call_id"),
        ("answer: {$not: {txet: x}}", "text"),
        ("answer: {$any_of: [{text: x}, {refusl: null}]}", "refusal"),
        ("answer: {usage: {promt_tokens: null}}", "prompt_tokens"),
        ("answer: {tool_calls: {$every: {arguments: {$json: {citty: null}}}}}", "city"),
        ("steps: [{answer: {usage: {promt_tokens: null}}}]", "prompt_tokens"),
        ("invocations: {$not: {$includes: [{nme: get_time}]}}", "name"),
        ("error: {kind: {$not: http_eror}}", "http_error"),
        ("updates: {$not: [{type: txt_update}]}", "text_update"),
        ("reply: {call: {calls: [{reslt: null}]}}", "result"),
    ],
)
def test_a_typo_that_would_always_hold_is_refused(tmp_path, pattern, meant):
    with pytest.raises(DocumentError, match=rf"mine\.yaml:14: .*Did you mean '{meant}'"):
        read(tmp_path, CLEAN.replace("answer: {text: pong}", pattern))


@pytest.mark.parametrize("pattern", ["{top_n: null, safe_prompt: true}", "{$unlisted: {maxTokens: null}}"])
def test_a_request_may_have_keys_of_its_own(tmp_path, pattern):
    assert read(tmp_path, CLEAN.replace("answer: {text: pong}", f"requests: [{pattern}]"))
