"""A script that was written for any API, read by Anthropic's own SDK."""

import json
import re

import anthropic
import pytest

from mockserver import MockServer
from mockserver.core.exchange import Ending
from mockserver.server.inspector.conversation import conversation
from tests.messages.helpers import (
    CITY,
    HTTP,
    THINKING,
    TOOL,
    WEATHER,
    Scripted,
    assistant,
    blocks_of,
    body,
    call,
    events_of,
    request,
    result,
    text,
    user,
)

both_ways = pytest.mark.parametrize("stream", [False, True])
SENTENCE = "It is sunny in Paris today."


@both_ways
def test_thinking_text_and_calls_come_in_order(stream):
    mock = Scripted({"reasoning": "Hm, Paris.", "content": "Let me see.", "tool_calls": [WEATHER, WEATHER]})
    message = mock.ask(stream=stream, tools=[TOOL], **THINKING)
    thought, said, first, second = message.content
    assert (thought.thinking, said.text, first.input) == ("Hm, Paris.", "Let me see.", {"city": "Paris"})
    assert len(thought.signature) > 100 and first.id != second.id
    assert re.fullmatch(r"toolu_01\w{22} msg_01\w{22}", f"{first.id} {message.id}")
    assert (message.stop_reason, message.model) == ("tool_use", "claude-haiku-4-5-20251001")
    anthropic.types.Message.model_validate(message.to_dict())


def test_a_stream_has_anthropics_events_and_padding():
    stream = Scripted({"tool_calls": [{"name": "get_weather"}]}).post(stream=True, tools=[TOOL]).body
    events = events_of(stream)
    assert [each["type"] for each in events] == [
        *("message_start", "content_block_start", "ping", "content_block_delta"),
        *("content_block_stop", "message_delta", "message_stop"),
    ]
    assert events[3]["delta"] == {"type": "input_json_delta", "partial_json": ""}
    assert b"  }\n\n" in stream


@both_ways
@pytest.mark.parametrize(
    ("reply", "fields", "said", "reason"),
    [
        (SENTENCE, {}, [SENTENCE], "end_turn"),
        (SENTENCE, {"max_tokens": 2}, ["It is"], "max_tokens"),
        (SENTENCE, {"max_tokens": 0}, [], "max_tokens"),
        (SENTENCE, {"stop_sequences": ["Rome", " in"]}, ["It is sunny"], "stop_sequence"),
        ("", {}, [], "end_turn"),
        ({"refusal": "No."}, {}, ["No."], "refusal"),
        ({"content": "It", "finish_reason": "content_filter"}, {}, ["It"], "refusal"),
        ({"content": "It", "finish_reason": "pause_turn"}, {}, ["It"], "pause_turn"),
        ({"choices": ["One", "Two"]}, {}, ["One"], "end_turn"),
    ],
)
def test_why_the_model_stopped(reply, fields, said, reason, stream):
    message = Scripted(reply).ask(stream=stream, **fields)
    assert ([block.text for block in message.content], message.stop_reason) == (said, reason)
    assert message.stop_sequence == (" in" if reason == "stop_sequence" else None)


@both_ways
def test_the_token_limit_inside_a_call_leaves_an_object(stream):
    reply = {"tool_calls": [{"name": "get_weather", "arguments": {"a": 1, "city": "Paris, " * 30}}]}
    message = Scripted(reply).ask(stream=stream, tools=[TOOL], max_tokens=20)
    assert (message.content[0].input, message.stop_reason) == ({"a": 1}, "max_tokens")


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"model": "claude-sonnet-5"}, ""),
        ({"model": "claude-sonnet-5", "thinking": {"type": "adaptive", "display": "summarized"}}, "Hm."),
        ({"thinking": THINKING["thinking"] | {"display": "omitted"}}, ""),
    ],
)
def test_the_request_decides_whether_thinking_shows(fields, shown):
    thought = Scripted({"reasoning": "Hm.", "content": "Yes."}).ask(stream=True, **fields).content[0]
    assert thought.thinking == shown and thought.signature


def test_output_takes_the_form_that_was_asked_for():
    mock = Scripted({"output": {"city": "Paris"}})
    closed = CITY | {"additionalProperties": False}
    as_text = mock.ask(output_config={"format": {"type": "json_schema", "schema": closed}})
    as_call = mock.ask(tools=[TOOL], tool_choice={"type": "tool", "name": "get_weather"})
    assert json.loads(as_text.content[0].text) == as_call.content[0].input == {"city": "Paris"}


@both_ways
def test_cached_tokens_are_not_among_the_input_tokens(stream):
    usage = {"prompt_tokens": 30, "cached_tokens": 20, "completion_tokens": 7}
    counts = Scripted({"content": "Hi", "usage": usage}).ask(stream=stream).usage
    assert (counts.input_tokens, counts.cache_read_input_tokens, counts.output_tokens) == (10, 20, 7)


def test_rules_see_the_same_conversation_as_on_any_api():
    when = {"api": "messages", "system": "Be brief.", "user": "Weather?", "tool_result_contains": "Sunny"}
    rules = [{"when": {"api": "chat"}, "reply": "No"}, {"when": when | {"turn": 2}, "reply": "Yes"}]
    turns = user(text("Weather?")), assistant(call()), user(result(content=[text("Sunny")]))
    mock = Scripted(rules=rules)
    assert mock.ask(*turns, system=[text("Be brief.")]).content[0].text == "Yes"
    with pytest.raises(anthropic.BadRequestError, match="No rule matches") as missed:
        mock.ask(*turns)
    assert missed.value.body["error"]["code"] == "mock_no_match"


@both_ways
def test_exact_blocks(stream):
    cited = text("Paris") | {"citations": [{"type": "web_search_result_location", "url": "https://a.test"}]}
    search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "a b"}}
    blocks = [{"type": "redacted_thinking", "data": "x"}, search, cited, text("."), call(input={"a": 1})]
    unfilled = [{"type": "thinking", "thinking": "Hm."}, {"type": "tool_use", "name": "f", "input": {}}]
    message = Scripted({"blocks": blocks + unfilled}).ask(stream=stream)
    assert blocks_of(message)[:5] == blocks and message.stop_reason == "tool_use"
    assert message.content[5].signature and message.content[6].id.startswith("toolu_")


@pytest.mark.parametrize(
    ("reply", "path", "payload"),
    [
        ({"items": []}, "/v1/messages", body()),
        ({"body": {"choices": []}}, "/v1/messages", body()),
        ({"chunks": [{"choices": []}]}, "/v1/messages", body(stream=True)),
        ({"blocks": [text("Hi")]}, "/v1/chat/completions", body()),
        ({"blocks": [text("Hi")]}, "/v1/responses", {"model": "m", "input": "Hi"}),
    ],
)
def test_one_apis_exact_form_does_not_answer_another(reply, path, payload):
    assert b"for another API" in Scripted(reply).send(request(payload, path)).body
    assert b'"Both"' in Scripted(reply | {"content": "Both"}).send(request(payload, path)).body


@pytest.mark.parametrize(
    ("error", "kind", "words"),
    [
        (429, "rate_limit_error", "would exceed the rate limit"),
        (529, "overloaded_error", "Overloaded"),
        (503, "api_error", "Internal server error"),
        (404, "not_found_error", "model: claude-haiku-4-5"),
        ({"status": 400, "code": "context_length_exceeded"}, "invalid_request_error", "prompt is too long"),
        ({"status": 403, "message": "Not you"}, "permission_error", "Not you"),
    ],
)
def test_errors_are_in_anthropics_words(error, kind, words):
    with pytest.raises(anthropic.APIStatusError, match=words) as raised:
        Scripted({"error": error}).ask()
    assert raised.value.body["error"]["type"] == kind
    assert raised.value.body["request_id"] == raised.value.response.headers["request-id"]


def test_an_error_says_how_long_to_wait():
    assert (b"retry-after", b"2") in Scripted({"error": {"status": 429, "retry_after": 2}}).post().headers


@pytest.mark.parametrize(
    ("key", "ending"),
    [("end_after", Ending.COMPLETE), ("disconnect_after", Ending.DISCONNECT), ("hang_after", Ending.HANG)],
)
@pytest.mark.parametrize(
    ("place", "last"),
    [
        ("half_text", "text_delta"),
        ("half_arguments", "input_json_delta"),
        ("first_call", "content_block_stop"),
        ("last_piece", "content_block_stop"),
        (3, "ping"),
    ],
)
def test_a_fault_cuts_the_stream(key, ending, place, last):
    reply = Scripted({"content": SENTENCE, "tool_calls": [WEATHER], "fault": {key: place}}).post(stream=True)
    final = events_of(reply.body)[-1]
    assert (final.get("delta", final)["type"], reply.ending) == (last, ending)


def test_faults_that_the_sdk_reports():
    overloaded = Scripted(
        {"content": SENTENCE, "fault": {"error_after": "half_text", "error": {"status": 529}}}
    )
    for stream in (False, True):
        with pytest.raises(anthropic.APIStatusError, match="overloaded_error"):
            overloaded.ask(stream=stream)
    with pytest.raises(json.JSONDecodeError):
        Scripted({"content": SENTENCE, "fault": {"malformed_after": "half_text"}}).ask(stream=True)


def test_a_stream_is_paced():
    mock = Scripted({"pieces": ["a", "b"], "stream": {"first_chunk_delay": 2, "chunk_delay": 1}})
    answer = mock.responder.respond(request(body(stream=True)))
    assert [delay for delay, _ in answer.pieces] == [2, 1, 1, 1, 1, 1, 1]


def test_tokens_are_counted_without_a_rule():
    asked = {
        "model": "claude-haiku-4-5",
        "messages": [user("Hi " * 40)],
        "system": "Be brief.",
        "tools": [TOOL],
    }
    counted = Scripted().sdk.messages.count_tokens(**asked).input_tokens
    assert counted == Scripted("Hi").ask(**asked).usage.input_tokens > 40


@pytest.mark.parametrize(
    ("query", "names", "has_more"),
    [
        ("limit=2", "ab", True),
        ("limit=2&after_id=b", "cd", False),
        ("after_id=d", "", False),
        ("after_id=unknown", "", False),
        ("limit=2&before_id=d", "bc", True),
        ("before_id=a", "", False),
    ],
)
def test_the_list_of_models_comes_in_pages_and_ends(query, names, has_more):
    sent = request("", "/v1/models", "GET", anthropic_version="2023-06-01")
    sent.query = query
    page = json.loads(Scripted(models=list("abcd")).send(sent).body)
    assert ([model["id"] for model in page["data"]], page["has_more"]) == (list(names), has_more)
    assert (page["first_id"], page["last_id"]) == (names[:1] or None, names[-1:] or None)


@pytest.mark.parametrize(
    ("place", "said", "closed"),
    [("half_text", "a b", 1), ("first_call", 'a b c d{"city":"Paris"}', 3)],
)
def test_a_fault_on_blocks_takes_a_place(place, said, closed):
    calls = [call(name, input={"city": "Paris"}) for name in "ab"]
    blocks = [{"type": "redacted_thinking", "data": "x"}, text("a b c d"), *calls]
    events = events_of(Scripted({"blocks": blocks, "fault": {"error_after": place}}).post(stream=True).body)
    deltas = [each["delta"] for each in events if each["type"] == "content_block_delta"]
    assert "".join(each.get("text") or each["partial_json"] for each in deltas) == said
    assert sum(each["type"] == "content_block_stop" for each in events) == closed
    assert events[-1]["type"] == "error"


def test_each_vendor_lists_its_own_models():
    assert "claude-sonnet-5" in [model.id for model in Scripted().sdk.models.list()]
    mock = Scripted(models=["mine"])
    assert [model.id for model in mock.sdk.models.list()] == [mock.sdk.models.retrieve("mine").id] == ["mine"]
    with pytest.raises(anthropic.NotFoundError, match="model: other"):
        mock.sdk.models.retrieve("other")
    assert json.loads(mock.send(request("", "/v1/models", "GET")).body)["object"] == "list"


@pytest.mark.parametrize(
    "path",
    [
        "/v1/messages/batches",
        "/v1/files",
        "/model/anthropic.claude-v2/invoke",
        "/v1/projects/p/locations/global/publishers/anthropic/models/claude:rawPredict",
    ],
)
def test_other_routes_get_a_clear_error(path):
    reply = Scripted("Hi").send(request(body(), path, anthropic_version="2023-06-01"))
    error = json.loads(reply.body)["error"]
    assert (reply.status, error["type"]) == (404, "not_found_error") and "record a cassette" in error[
        "message"
    ]


def test_the_inspector_puts_each_result_under_its_call_and_marks_the_one_without():
    calls = assistant({"type": "thinking", "thinking": "Hm.", "signature": "s"}, call(), call("toolu_2"))
    asked = body(user("Hi"), calls, user(result(), text("And?")), system="Be brief.")
    with MockServer({"replies": ["Hi"]}) as mock:
        HTTP.post(f"{mock.base_url}/messages", json=asked, trust_env=False)
        turns = conversation(mock.requests[0], [])
    said = [(turn.role, turn.text or turn.reasoning) for turn in turns]
    assert said == [("system", "Be brief."), ("user", "Hi"), ("assistant", "Hm."), ("user", "And?")]
    first, second = turns[2].calls
    assert (first.result.text, first.marked, second.result, second.marked) == ("Sunny", False, None, True)
