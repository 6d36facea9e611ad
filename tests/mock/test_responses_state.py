"""What a mount remembers of the Responses API, and what it refuses."""

import json

import openai
import pytest

from mockserver import limits
from tests.mock.helpers import MODEL, WEATHER, always, serving, user
from tests.mock.responses_helpers import FUNCTIONS, call, output_of

LOOP = {
    "rules": [
        {"when": {"last_role": "user"}, "reply": {"reasoning": "Hmm.", "tool_calls": [WEATHER]}},
        {"when": {"user": "Weather?", "tool_result_contains": "rain", "turn": 2}, "reply": "Take a coat."},
    ]
}
TURNS = {"rules": [{"when": {"turn": turn}, "reply": f"turn {turn}"} for turn in (1, 2, 3)]}


def first_reply(mock, stream=False, **fields):
    if stream:
        return mock.events("Weather?", tools=FUNCTIONS, **fields)[-1]["response"]
    return mock.post("Weather?", tools=FUNCTIONS, **fields).json()


@pytest.mark.parametrize("stream", [False, True])
def test_rules_see_the_turns_before_a_previous_response(responses, stream):
    mock = responses(LOOP)
    first = first_reply(mock, stream)

    second = mock.create([output_of(first["output"][1]["call_id"], "rain")], previous_response_id=first["id"])

    assert (second.output_text, second.previous_response_id) == ("Take a coat.", first["id"])
    assert second.usage.input_tokens > mock.create("Weather?").usage.input_tokens


def test_a_chain_can_branch_and_does_not_carry_instructions(responses):
    mock = responses({"rules": [{"when": {"system": "Old."}, "reply": "old"}, *TURNS["rules"]]})
    first = mock.create(instructions="Old.")
    second = mock.create(previous_response_id=first.id)

    later = [mock.create(previous_response_id=each.id).output_text for each in (second, first)]

    assert [first.output_text, second.output_text, *later] == ["old", "turn 2", "turn 3", "turn 2"]


def test_references_stand_for_stored_items(responses):
    mock = responses(LOOP)
    items = first_reply(mock)["output"]
    references = [{"type": "item_reference", "id": item["id"]} for item in items]

    reply = mock.create([user("Weather?"), *references, output_of(items[1]["call_id"], "rain")])

    assert reply.output_text == "Take a coat."


@pytest.mark.parametrize("stream", [False, True])
def test_a_response_can_be_retrieved_until_it_is_deleted(responses, stream):
    mock = responses(LOOP)
    made = first_reply(mock, stream)

    assert mock.chat.http.get(f"{mock.url}/{made['id']}").json() == made
    mock.sdk.responses.delete(made["id"])
    with pytest.raises(openai.NotFoundError, match=f"Response with id '{made['id']}' not found"):
        mock.sdk.responses.retrieve(made["id"])
    assert mock.error(previous_response_id=made["id"])["code"] == "previous_response_not_found"


def test_input_items_are_listed_in_pages(responses):
    mock = responses(always("x"))
    made = mock.create([user(str(number)) for number in range(5)])

    newest_first = mock.sdk.responses.input_items.list(made.id, limit=2)
    oldest_first = mock.sdk.responses.input_items.list(made.id, order="asc")

    assert len(newest_first.data) == 2
    assert "".join(item.content[0].text for item in newest_first) == "43210"
    assert "".join(item.content[0].text for item in oldest_first) == "01234"


def test_nothing_is_kept_without_store_or_across_mounts(responses):
    mock = responses(always("x"))
    for previous in (mock.create(store=False), responses(always("x")).create()):
        assert mock.error(previous_response_id=previous.id) == {
            "message": f"Previous response with id '{previous.id}' not found.",
            "type": "invalid_request_error",
            "param": "previous_response_id",
            "code": "previous_response_not_found",
        }


def test_a_conversation_gathers_its_turns(responses):
    mock = responses(TURNS)
    conversations = mock.sdk.conversations
    made = conversations.create(items=[user("before")], metadata={"topic": "a"})

    said = [mock.create(conversation=each).output_text for each in (made.id, {"id": made.id})]
    conversations.items.create(made.id, items=[user("after")])
    items = list(conversations.items.list(made.id, order="asc"))

    assert said == ["turn 1", "turn 2"]
    assert [item.content[0].text for item in items] == ["before", "hi", "turn 1", "hi", "turn 2", "after"]
    assert conversations.items.retrieve(items[2].id, conversation_id=made.id) == items[2]
    conversations.items.delete(items[2].id, conversation_id=made.id)
    assert mock.create(conversation=made.id).output_text == "turn 2"
    conversations.update(made.id, metadata={"topic": "b"})
    assert conversations.retrieve(made.id).metadata == {"topic": "b"}
    assert conversations.delete(made.id).deleted
    assert made.id in mock.error(conversation=made.id, status=404)["message"]


def test_a_reply_that_was_cut_does_not_join_its_conversation(responses):
    mock = responses({"replies": [{"content": "a b", "fault": {"end_after": 2}}]})
    made = mock.sdk.conversations.create()

    mock.events(conversation=made.id)

    assert list(mock.sdk.conversations.items.list(made.id)) == []


def test_a_background_response_is_polled(responses):
    mock = responses(always("Done."))
    made = mock.create(background=True)

    polls = [made, *(mock.sdk.responses.retrieve(made.id) for _ in range(3))]

    assert [(poll.status, poll.output_text) for poll in polls] == [
        ("queued", ""),
        ("in_progress", ""),
        ("completed", "Done."),
        ("completed", "Done."),
    ]


def test_only_a_background_response_can_be_cancelled(responses):
    mock = responses(always("Done."))
    made = mock.create(background=True)

    assert (
        mock.sdk.responses.cancel(made.id).status
        == mock.sdk.responses.retrieve(made.id).status
        == "cancelled"
    )
    with pytest.raises(openai.BadRequestError):
        mock.sdk.responses.cancel(mock.create().id)


def test_a_background_stream_can_be_resumed(responses):
    mock = responses(always("Done."))
    events = list(mock.create(background=True, stream=True))

    resumed = mock.sdk.responses.retrieve(events[0].response.id, stream=True, starting_after=3)

    assert events[1].type == "response.queued"
    assert list(resumed) == events[4:]


def test_a_dropped_response_says_so_and_one_in_use_stays(responses, monkeypatch):
    monkeypatch.setattr(limits, "STORE_BYTES", 100_000)
    mock = responses(always("x"))
    dropped, used = mock.create(), mock.create()

    for _ in range(12):
        mock.create("x" * 10_000)
        mock.sdk.responses.retrieve(used.id)

    error = mock.error(previous_response_id=dropped.id)
    assert (error["code"], f"dropped '{dropped.id}'" in error["message"]) == ("mock_limit", True)


def test_workers_answer_what_needs_no_state_and_refuse_the_rest(tmp_path, http):
    (tmp_path / "s.json").write_text(json.dumps(always("Hi")))
    with serving(tmp_path / "s.json", "--workers", 2) as process:
        url, asked = f"{process.base_url}/responses", {"model": MODEL, "input": "hi"}
        made = http.post(url, json=asked).json()
        refused = [
            http.post(url, json=asked | {"previous_response_id": made["id"]}),
            http.post(url, json=asked | {"background": True}),
            http.post(url, json=asked | {"input": [{"id": made["output"][0]["id"]}]}),
            http.get(f"{url}/{made['id']}"),
            http.post(f"{process.base_url}/conversations", json={}),
        ]

    assert {reply.json()["error"]["code"] for reply in refused} == {"mock_workers"}


def reasoning(**fields):
    return {"type": "reasoning", "summary": [], **fields}


def said(text, **fields):
    return {"role": "assistant", "content": text, **fields}


@pytest.mark.parametrize(
    ("check", "asked", "message"),
    [
        (
            "orphan_tool_message",
            {"input": [user(), output_of("c")]},
            "No tool call found for function call output with call_id c.",
        ),
        (
            "unanswered_tool_call",
            {"input": [user(), call("a"), call("b"), output_of("a")]},
            "No tool output found for function call b.",
        ),
        (
            "duplicate_item",
            {"input": [said("a", id="msg_1"), said("a", id="msg_1")]},
            "Duplicate item found with id msg_1. Remove duplicate items from your input and try again.",
        ),
        (
            "reasoning_pairing",
            {"input": [reasoning(id="rs_1"), user()]},
            "Item 'rs_1' of type 'reasoning' was provided without its required following item.",
        ),
        (
            "item_id",
            {"input": [call("c", id="call_1"), output_of("c")]},
            "Invalid 'input[0].id': 'call_1'. Expected an ID that begins with 'fc'.",
        ),
        ("item_id", {"input": [said("a", id="")]}, "Invalid 'input[0].id': ''. Expected an ID that contains"),
        (
            "content_part",
            {"input": [said([{"type": "input_text", "text": "a"}])]},
            "Invalid value: 'input_text'. Supported values are: 'output_text' and 'refusal'.",
        ),
        (
            "stored_item",
            {"input": [reasoning(id="rs_1"), said("a")], "store": False, "status": 404},
            "Item with id 'rs_1' not found. Items are not persisted when `store` is set to false.",
        ),
        (
            "unknown_parameter",
            {"response_format": {"type": "text"}},
            "Unsupported parameter: 'response_format'. In the Responses API, this parameter has moved to "
            "'text.format'.",
        ),
        (
            "reasoning_model",
            {"model": "gpt-5-mini", "temperature": 0.2},
            "Unsupported parameter: 'temperature' is not supported with this model.",
        ),
        (
            "ranges",
            {"max_output_tokens": 15},
            "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16, but got 15",
        ),
    ],
)
def test_a_refusal_has_openais_words_and_a_name(responses, check, asked, message):
    assert responses(always("x")).error(**asked)["message"].startswith(message)

    lax = responses(always("x", checks={check: False}))
    assert lax.post(**{key: value for key, value in asked.items() if key != "status"}).status_code == 200


def test_pairing_reaches_into_the_previous_response(responses):
    mock = responses(LOOP)
    first = first_reply(mock)
    thought, called = first["output"]
    result = output_of(called["call_id"], "rain")

    def refusal(items, **fields):
        return mock.error(items, **fields)["message"]

    assert refusal("More", previous_response_id=first["id"]).startswith("No tool output found")
    assert refusal([thought, called, result], previous_response_id=first["id"]).startswith("Duplicate item")
    assert refusal([user("Weather?"), called, result]) == (
        f"Item '{called['id']}' of type 'function_call' was provided without its required 'reasoning' "
        f"item: '{thought['id']}'."
    )
    assert mock.create([user("Weather?"), call(called["call_id"]), result]).output_text == "Take a coat."


def test_unstored_reasoning_goes_back_only_with_its_encrypted_content(responses):
    mock = responses(LOOP)
    for include, status in (([], 404), (["reasoning.encrypted_content"], 200)):
        items = first_reply(mock, store=False, include=include)["output"]
        history = [user("Weather?"), *items, output_of(items[1]["call_id"], "rain")]

        assert mock.post(history, store=False).status_code == status


def test_a_scripted_reasoning_item_is_encrypted_too_when_that_is_asked_for(responses):
    mock = responses({"rules": [{"reply": {"items": [{"type": "reasoning"}]}}]})
    for include, encrypted in (([], False), (["reasoning.encrypted_content"], True)):
        assert ("encrypted_content" in first_reply(mock, include=include)["output"][0]) == encrypted


def test_items_tools_and_parameters_that_are_not_known_pass(responses):
    items = [user(), {"type": "hologram", "x": 1}, {"type": "future_call", "call_id": "c"}]

    assert responses(always("x")).post(items, tools=[{"type": "oracle"}], mood="calm").status_code == 200


ODD = [None, True, 1.5, "", "x", [], [None], [[]], {}, {"type": []}, [{"type": {}}], [{"role": []}]]


def test_no_value_anywhere_crashes_the_mock(responses):
    mock = responses(always({"tool_calls": [WEATHER]}))
    parts = [{"type": "input_text", "text": "a"}]
    whole = {
        "input": [
            {"role": "user", "content": parts},
            reasoning(id="rs_1"),
            call("c", id="fc_1"),
            output_of("c"),
        ],
        "instructions": "a",
        "tools": [{"type": "function", "name": "f", "strict": False, "parameters": {"properties": {}}}],
        "tool_choice": {"type": "function", "name": "f"},
        "text": {"format": {"type": "json_schema", "name": "a", "schema": {"type": "object"}}},
        "reasoning": {"effort": None},
        "conversation": None,
    }

    def spoiled(value):
        yield from ODD
        if isinstance(value, dict):
            yield from (value | {key: each} for key in value for each in spoiled(value[key]))
        elif isinstance(value, list):
            for index, inner in enumerate(value):
                yield from ([*value[:index], each, *value[index + 1 :]] for each in spoiled(inner))

    for asked in spoiled(whole | {"model": MODEL}):
        assert mock.chat.http.post(mock.url, json=asked).status_code in (200, 400, 404), asked


def test_compaction_keeps_the_users_messages_uses_no_reply_and_can_be_sent_back(responses):
    mock = responses({"replies": ["Four", {"content": "Ten"}]})
    first = mock.create("What is 2+2?")

    compacted = mock.post("And 3+3?", "/compact", previous_response_id=first.id).json()

    *kept, item = compacted["output"]
    assert compacted["object"] == "response.compaction"
    assert [each["content"][0]["text"] for each in kept] == ["What is 2+2?", "And 3+3?"]
    assert (item["type"], item["id"][:4], item["encrypted_content"][:6]) == ("compaction", "cmp_", "gAAAAA")
    assert compacted["usage"]["input_tokens"] > first.usage.input_tokens
    assert mock.create([*kept, item, {"role": "user", "content": "5+5?"}], store=False).output_text == "Ten"
    assert mock.post("Hi", "/compact", model=None).status_code == 400


def test_input_tokens_are_those_of_the_response_and_are_counted_past_the_context_window(responses):
    mock = responses(always("Hi", context_window=500))
    asked = {"instructions": "Be brief.", "tools": [{"type": "function", "name": "f"}]}

    used = mock.create("Count me.", **asked).usage.input_tokens

    counted = mock.post("Count me.", "/input_tokens", **asked).json()
    assert counted == {"object": "response.input_tokens", "input_tokens": used}
    assert mock.post("word " * 1000, "/input_tokens").json()["input_tokens"] > 500
