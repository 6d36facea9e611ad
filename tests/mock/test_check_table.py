"""Each check fires on every API that the table of checks claims, for every host that has it on."""

import json
from pathlib import Path

import pytest
import yaml

from mockserver.apis.openai.hosts import DIALECTS
from mockserver.apis.openai.vendor import OPENAI
from mockserver.core.exchange import Request
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import load_script
from tests.mock.helpers import always, calling, result, tool, user
from tests.mock.responses_helpers import call, output_of

TABLE = yaml.safe_load((Path(__file__).parents[2] / "tools/checks.yaml").read_text(encoding="utf-8"))
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses"}
CLOSED = {"type": "object", "additionalProperties": False}
THOUGHT = {"type": "reasoning", "summary": []}
SOUND = "data:audio/ogg;base64,AAAA"
NO_IMAGE = "data:image/png;base64,bm90IGFuIGltYWdl"
THINKING = {"model": "deepseek-reasoner"}


def chat(*messages, **fields):
    return {"chat": {"model": "gpt-4.1", "messages": list(messages) or [user()], **fields}}


def responses(*items, **fields):
    return {"responses": {"model": "gpt-4.1", "input": list(items) or "hi", **fields}}


def both(**fields):
    return chat(**fields) | responses(**fields)


def parts(chat_part, responses_part):
    return chat(user([chat_part])) | responses(user([responses_part]))


def function(**fields):
    return chat(tools=[tool(**fields)]) | responses(tools=[{"type": "function", "name": "f", **fields}])


def output(name="R", **schema):
    wanted = {"name": name, "strict": True, "schema": CLOSED | schema}
    in_chat = chat(response_format={"type": "json_schema", "json_schema": wanted})
    return in_chat | responses(text={"format": {"type": "json_schema", **wanted}})


def requiring(schema):
    return output(properties={"a": schema}, required=["a"])


def round_trip(call_id):
    return chat(user(), calling(call_id), result(call_id)) | responses(call(call_id), output_of(call_id))


def answer(**fields):
    return {"role": "assistant", "content": "Hello", **fields}


JSON_MODE = {"type": "json_object"}
MAP = {"type": "object", "additionalProperties": {"type": "string"}}
# For each check, requests that it refuses. Each example has one for every API that it holds on.
EXAMPLES = {
    "types": [
        both(temperature="hot"),
        chat(response_format={"type": "json"}) | responses(text={"format": {"type": "json"}}),
        parts({"type": "text"}, {"type": "input_text"}),
        parts({"type": "text", "text": 5}, {"type": "input_text", "text": 5}),
        responses(truncation="middle"),
        responses(text={"format": {"name": "R"}}),
        responses(output_of(7)),
    ],
    "ranges": [both(temperature=3)],
    "unknown_parameter": [
        chat(input="hi") | responses(messages=[user()]),
        *(responses(**{name: 1}) for name in ("max_tokens", "n", "seed", "stop", "reasoning_effort")),
        responses(stream=True, stream_options={"include_usage": False}),
        responses(user() | {"name": "ann"}),
        responses(answer(tool_calls=None)),
        responses(user([{"type": "input_text", "text": "a", "cache_control": {"type": "ephemeral"}}])),
    ],
    "empty_array": [chat(functions=[])],
    "empty_tools": [chat(tools=[])],
    "orphan_tool_message": [chat(user(), result("abcdefghi")) | responses(output_of("a"))],
    "unanswered_tool_call": [
        chat(user(), calling("abcdefghi")) | responses(call("a")),
        responses(call("a"), {"type": "function_call_output", "output": "ok"}),
    ],
    "null_content": [chat(user(None))],
    "message_name": [chat(answer(name="Ann Lee"))],
    "content_part": [
        parts({"type": "input_text", "text": "a"}, {"type": "text", "text": "a"}),
        responses(user([{"type": "output_text", "text": "a"}])),
        responses(answer(content=[{"type": "input_image", "file_id": "file-1"}])),
        responses(call("a"), output_of("a", [{"city": "Oslo"}])),
        responses(call("a"), output_of("a", ["Oslo"])),
        responses({"type": "input_text", "text": "a"}),
    ],
    "image_format": [
        parts(
            {"type": "image_url", "image_url": {"url": NO_IMAGE}},
            {"type": "input_image", "image_url": NO_IMAGE},
        )
    ],
    "image_part": [
        parts({"type": "image_url", "image_url": "a.png"}, {"type": "input_image", "image_url": {"url": "a"}})
    ],
    "file_part": [
        parts({"type": "file", "file": {"file_data": SOUND}}, {"type": "input_file", "file_data": SOUND})
    ],
    "tool_choice": [
        chat(tools=[tool()], tool_choice={"type": "function", "name": "f"})
        | responses(tool_choice={"type": "function", "function": {"name": "f"}}),
        responses(tool_choice={"name": "f"}),
        responses(tools=[{"type": "function", "name": "g"}], tool_choice={"type": "function", "name": "f"}),
        responses(tool_choice={"type": "allowed_tools", "allowed_tools": {"tools": []}}),
    ],
    "tool_name": [
        function(name="a.b"),
        responses(tools=[{"type": "namespace", "name": "n", "tools": [{"type": "function", "name": "a b"}]}]),
    ],
    "tool_name_length": [function(name="f" * 129)],
    "json_word": [chat(response_format=JSON_MODE) | responses(text={"format": JSON_MODE})],
    "call_id_length": [round_trip("c" * 65), responses(call(""), output_of(""))],
    "schema_name": [output("Page[Item]")],
    "schema": [function(parameters={"type": "array"})],
    "strict_schema": [
        output(properties={"a": {"type": "string"}}),
        output(required=["undefined"]),
        output(**MAP),
        requiring(MAP),
        requiring({"type": ["object", "null"]}),
    ],
    "strict_keyword": [
        requiring({"type": "array", "items": {"type": "string"}, "uniqueItems": True}),
        requiring(CLOSED | {"propertyNames": {"type": "string"}}),
        requiring({"type": "string", "not": {}}),
        requiring({"type": "string", "pattern": r"^(?!\.)\w+$"}),
        requiring({"$ref": "#/properties/b"}),
    ],
    "dependent_option": [
        chat(metadata={"a": "b"}) | responses(previous_response_id="resp_1", conversation="conv_1"),
        both(tool_choice="required"),
    ],
    "metadata": [
        both(store=True, metadata=metadata)
        for metadata in ({"a": 1}, {"a": "v" * 513}, {"k" * 65: "v"}, dict.fromkeys("abcdefghijklmnopq", "v"))
    ],
    "key_length": [both(prompt_cache_key="k" * 65), both(safety_identifier="k" * 65)],
    "reasoning_model": [
        both(model="gpt-5", temperature=0),
        both(model="gpt-5", top_p=0.5),
        both(model="gpt-5.6-sol", temperature=0),
        chat(model="gpt-5.6-sol", logprobs=True) | responses(model="gpt-5.6-sol", top_logprobs=2),
        chat(model="o4-mini", reasoning_effort="minimal")
        | responses(model="o4-mini", reasoning={"effort": "minimal"}),
        responses(model="gpt-5.6-sol", include=["message.output_text.logprobs"]),
        chat(model="gpt-5.6-luna", stop="end"),
        chat(model="gpt-audio", logprobs=True),
        chat(user("In JSON."), model="gpt-audio", response_format=JSON_MODE),
        chat(user([{"type": "image_url", "image_url": {"url": "a.png"}}]), model="gpt-audio"),
        chat(model="gpt-3.5-turbo-instruct-0914"),
        chat(model="gpt-5-pro"),
    ],
    "output_limit": [chat(model="gpt-4o", max_tokens=20_000)],
    "web_search": [chat(web_search_options={})],
    "api_key": [both()],
    "model": [both()],
    "context_window": [both()],
    "host_field": [chat(user(), answer(reasoning_content="Hm."), store=True)],
    "thought_signature": [chat(user(), calling("a"), result("a"), model="gemini-3-pro")],
    "call_id_format": [chat(user(), calling("a"), result("a"))],
    "reasoning_sent_back": [chat(user(), calling("a"), result("a"), **THINKING)],
    "json_schema_format": [{"chat": output()["chat"]}],
    "developer_role": [chat({"role": "developer", "content": "Be brief."})],
    "forced_tool": [chat(tools=[tool()], tool_choice="required", **THINKING)],
    "previous_response": [responses(previous_response_id="resp_1")],
    "stored_item": [responses(THOUGHT | {"id": "rs_1"}, answer(), store=False)],
    "duplicate_item": [responses(answer(id="msg_1"), answer(id="msg_1"))],
    "item_id": [responses(answer(id="1")), responses(answer(id="msg_".ljust(65, "a")))],
    "reasoning_pairing": [responses(THOUGHT | {"id": "rs_1"}, user())],
    "returned_item": [
        responses({"type": "reasoning"}),
        responses(THOUGHT | {"summary": None}),
        responses(THOUGHT | {"status": None}),
        responses(THOUGHT | {"content": [{"type": "reasoning_text", "text": "Hm."}]}),
        responses(call("a", async_=None), output_of("a")),
        responses(call("a", parsed_arguments={}), output_of("a")),
    ],
    "encrypted_content": [responses(THOUGHT | {"encrypted_content": "First I count."})],
    "hosted_tool": [responses(tools=[{"type": kind}]) for kind in ("file_search", "mcp", "code_interpreter")],
    "call_order": [responses(call("a"), answer(), output_of("a"))],
}
SETTINGS = {"api_key": {"api_key": "k"}, "model": {"models": ["a"]}, "context_window": {"context_window": 1}}
NULLABLE_MAP = MAP | {"type": ["object", "null"]}
TAKEN = [
    requiring(NULLABLE_MAP),
    requiring({"anyOf": [MAP, {"type": "null"}]}),
    output(properties={"a": MAP}),
    requiring({"type": "string", "pattern": r"^\(?=[(?!]$"}),
    requiring({"$ref": "#"}),
    output(properties={"not": {"type": "string"}}, required=["not"]),
    both(store=True, metadata=dict.fromkeys("abcdefghijklmnop", "v" * 512), prompt_cache_key="k" * 64),
    both(metadata={}, model="gpt-5", temperature=1, top_p=1),
    chat(model="gpt-5.6-sol", reasoning_effort="none", temperature=0, logprobs=True)
    | responses(model="gpt-5.6-sol", reasoning={"effort": "none"}, temperature=0, top_logprobs=2),
    responses(model="gpt-5-pro", max_tokens=None, next_months_parameter=1),
    responses(user("In JSON."), text={"format": JSON_MODE}),
    responses(prompt={"id": "pmpt_1"}, text={"format": JSON_MODE}),
    responses({"type": "compaction", "encrypted_content": "x"}, user(), text={"format": JSON_MODE}),
    responses(user(), {"type": "function_call_output", "name": "notify", "output": "Done"}),
    responses(call("a", status=None, namespace=None), answer(id="msg_".ljust(64, "a")), output_of("a")),
    responses(THOUGHT | {"status": "completed", "content": None, "encrypted_content": None}, answer()),
    responses(user([{"type": "input_file", "file_data": "data:text/csv;base64,AAAA"}])),
    # Other hosts' models take these.
    responses(
        user() | {"name": "ann"},
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm."}]},
        model="grok-4",
        seed=1,
        tools=[{"type": "code_interpreter"}],
    ),
    responses(model="grok-4", instructions="In JSON.", text={"format": JSON_MODE}),
]


def refusing_check(responder, api, body, url=None):
    request = Request("POST", PATHS[api], "", [], json.dumps(body).encode())
    if url:
        request.host = request.netloc = url
    reply = responder.respond(request)
    assert reply.status in (200, 400, 401, 404, 422)
    return None if reply.status == 200 else reply.source


def responder_for(**settings):
    return ScriptResponder(load_script(always("hi", **settings)))


def test_the_table_names_every_check():
    assert set(TABLE) == set(EXAMPLES) == set(OPENAI.checks)


@pytest.mark.parametrize("check", OPENAI.checks)
def test_a_check_fires_on_each_api_that_it_claims_for_each_host_that_has_it_on(check):
    owners = [host for host, row in DIALECTS.items() if check in row.refuses]
    hosts = owners or [host for host in DIALECTS if check not in OPENAI.checks_off(host, host)]

    assert hosts
    assert list(EXAMPLES[check][0]) == TABLE[check]["apis"]
    for host in DIALECTS:
        others_off = {name: False for name in DIALECTS[host].refuses if name != check}
        on = responder_for(host=host, checks=others_off, **SETTINGS.get(check, {}))
        off = responder_for(host=host, checks={check: False}, **SETTINGS.get(check, {}))
        for example in EXAMPLES[check]:
            for api, body in example.items():
                assert (refusing_check(on, api, body) == check) == (host in hosts), (host, body)
                assert refusing_check(off, api, body) != check, (host, body)


@pytest.mark.parametrize("example", TAKEN)
def test_what_comes_near_a_rule_is_taken(example):
    for api, body in example.items():
        assert refusing_check(responder_for(), api, body) is None, api


def test_instructions_hold_the_json_word_only_away_from_openai():
    body = responses(instructions="In JSON.", text={"format": JSON_MODE})["responses"]

    assert refusing_check(responder_for(), "responses", body) == "json_word"
    assert refusing_check(responder_for(host="groq"), "responses", body) is None


def test_a_stored_turn_can_hold_the_json_word(mount, http):
    url = mount(always("{}")).mount.base_url + "/responses"
    first = http.post(url, json=responses(user("In JSON."))["responses"]).json()
    again = responses(previous_response_id=first["id"], text={"format": JSON_MODE})["responses"]

    assert http.post(url, json=again).is_success


def test_a_host_with_no_dialect_is_not_held_to_openais_own_rules():
    own_key, orphan = chat(return_images=True, logprobs=2)["chat"], chat(user(), result("a"))["chat"]
    responder = responder_for()

    assert refusing_check(responder, "chat", own_key, "api.perplexity.ai") is None
    assert refusing_check(responder, "chat", orphan, "api.perplexity.ai") == "orphan_tool_message"
    assert refusing_check(responder, "chat", own_key, "api.openai.com") == "unknown_parameter"
    assert refusing_check(responder_for(host="openai"), "chat", own_key, "api.x.ai") == "unknown_parameter"
