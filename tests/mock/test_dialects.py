"""Each host's habits."""

import json
import re
from itertools import groupby
from pathlib import Path

import openai
import pytest

from mockserver.apis.openai.hosts import DIALECTS
from mockserver.cassettes import read_cassette
from tests.mock.helpers import TIME, USAGE, WEATHER, always, body, chunks_of

CALLS = {"tool_calls": [WEATHER, TIME]}


def azure_client(mock, key="k"):
    url = mock.mount.base_url.removesuffix("/v1")
    return openai.AzureOpenAI(
        azure_endpoint=url, api_key=key, api_version="2024-10-21", http_client=mock.http
    )


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_sdk_reads_every_dialect(mount, dialect):
    mock = mount(always({"content": "one two", "dialect": dialect}))
    chunks = list(mock.ask(**USAGE))
    assert (
        "".join(c.delta.content or "" for chunk in chunks for c in chunk.choices) == mock.text() == "one two"
    )
    assert chunks[-1].usage.completion_tokens == 2


def test_azure_through_its_own_client(mount):
    mock = mount(always("hi", dialect="azure", api_key="k", models=["prod"]))
    response = (
        azure_client(mock).chat.completions.with_raw_response.create(**body(model="prod")).http_response
    )
    assert response.text == json.dumps(response.json(), sort_keys=True, separators=(",", ":")) + "\n"
    assert response.json()["prompt_filter_results"] and "apim-request-id" in response.headers
    assert int(response.headers["content-length"]) == len(response.content)
    assert mock.mount.requests[0].path == "/openai/deployments/prod/chat/completions?api-version=2024-10-21"
    first, second, *_ = azure_client(mock).chat.completions.create(**body(model="prod"), stream=True)
    assert (first.id, first.choices, second.choices[0].content_filter_results) == ("", [], {})
    for key, model, code in (("k", "other", "DeploymentNotFound"), ("bad", "prod", "401")):
        with pytest.raises(openai.APIStatusError) as caught:
            azure_client(mock, key).chat.completions.create(**body(model=model))
        assert (caught.value.code, set(caught.value.body)) == (code, {"code", "message"})


def test_azure_filters_and_rate_limits(mount):
    prompt, limit = (
        {"error": {"status": 400, "code": "content_filter"}},
        {"error": {"status": 429, "retry_after": 2}},
    )
    mock = mount({"dialect": "azure", "replies": [prompt, limit, {"finish_reason": "content_filter"}]})
    assert mock.post().json()["error"]["innererror"]["code"] == "ResponsibleAIPolicyViolation"
    assert mock.post().headers["retry-after-ms"] == "2000"
    assert mock.post().json()["choices"][0]["content_filter_results"]["violence"]["filtered"]


def test_gemini_sends_whole_calls_with_no_id_or_index(mount):
    [chunk] = mount(always(CALLS, dialect="gemini")).chunks()
    [choice] = chunk["choices"]
    assert "id" not in chunk and choice["finish_reason"] == "stop"
    assert [(call["id"], "index" in call) for call in choice["delta"]["tool_calls"]] == [("", False)] * 2


def test_mistral_finishes_with_its_data_and_usage(mount):
    mock = mount({"dialect": "mistral", "replies": [CALLS, {"error": 400}]})
    [chunk] = mock.chunks(safe_prompt=True)
    assert re.fullmatch("[0-9a-f]{32}", chunk["id"]) and chunk["usage"] and "p" in chunk
    assert len(chunk["choices"][0]["delta"]["tool_calls"][0]["id"]) == 9
    assert mock.post().json()["object"] == "error"


def test_ollama_repeats_the_role(mount):
    deltas = mount(always({"reasoning": "hm", "content": "a"}, dialect="ollama")).deltas()
    assert all(delta["role"] == "assistant" for delta in deltas) and deltas[1]["reasoning"] == "hm"


def test_openrouter_comments_and_finishes_twice(mount):
    mock = mount(always("a", dialect="openrouter"))
    assert [chunk["choices"][0]["native_finish_reason"] for chunk in mock.chunks()][-2:] == ["stop", "stop"]
    assert mock.mount.requests[0].response_text.startswith(": OPENROUTER PROCESSING\n\n")
    assert mount(always({"error": 429}, dialect="openrouter")).post().json()["error"]["code"] == 429


def test_deepseek_reasons_and_reports_usage_unasked(mount):
    mock = mount(always({"reasoning": "hm", **CALLS}, dialect="deepseek"))
    message = mock.ask().choices[0].message
    assert message.reasoning_content == "hm"
    assert [call.id[:8] for call in message.tool_calls] == ["call_00_", "call_01_"]
    assert mock.chunks()[-1]["usage"]


def test_groq_names_its_error_event(mount):
    mock = mount({"dialect": "groq", "replies": ["a", {"content": "a", "fault": {"error_after": 1}}]})
    assert mock.chunks()[-1]["x_groq"]["usage"]
    assert '\n\nevent: error\ndata: {"error":' in mock.post(stream=True).text


def test_a_check_that_a_dialect_skips_can_be_switched_on(mount):
    assert mount(always("a", dialect="ollama", checks={"unknown_parameter": True})).post(top_k=1).is_error


def test_mistral_sends_reasoning_as_thinking_parts(mount):
    mock = mount(always({"reasoning": "hm", "content": "a"}, dialect="mistral"))
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}
    message = mock.post().json()["choices"][0]["message"]
    assert message == {"role": "assistant", "content": [thinking, {"type": "text", "text": "a"}]}
    assert mock.deltas()[1:] == [{"content": [thinking]}, {"content": "a"}]


def test_vllm_sends_an_empty_list_of_calls_and_finishes_with_its_last_token(mount):
    mock = mount({"dialect": "vllm", "replies": ["a b", "a b", CALLS]})
    [choice] = mock.post().json()["choices"]
    assert (choice["message"]["tool_calls"], choice["stop_reason"]) == ([], None)
    first, _, last = (chunk["choices"][0] for chunk in mock.chunks())
    assert first["delta"] == {"role": "assistant"}
    assert last == {"index": 0, "delta": {"content": " b"}, "finish_reason": "stop", "stop_reason": None}
    assert re.fullmatch("chatcmpl-tool-[0-9a-f]{32}", mock.ask().choices[0].message.tool_calls[0].id)


def outline(value):
    """Keys and types, with the lengths of ids, and the texts that are empty or an opening brace."""
    if isinstance(value, dict):
        return {key: len(item) if key == "id" else outline(item) for key, item in value.items()}
    if isinstance(value, list):
        return [shape for shape, _ in groupby(map(outline, value))]
    return value if value in ("", "{") else type(value)


@pytest.mark.parametrize(
    "name", ["text", "text_stream", "length", "json_mode", "weather", "weather_stream", "error"]
)
def test_llamacpp_matches_its_recordings(mount, name):
    for recorded in read_cassette(Path(__file__).parents[2] / "cassettes" / f"{name}.yaml"):
        text = recorded.body.decode()
        mock = mount(always({"tool_calls": [WEATHER]} if "tool_calls" in text else "a b", dialect="llamacpp"))
        ours = mock.http.post(mock.url, content=recorded.request_body)
        read = chunks_of if recorded.streamed else json.loads
        assert (ours.status_code, outline(read(ours.text))) == (recorded.status, outline(read(text)))


def test_llamacpp_has_a_type_of_error_for_a_full_context(mount):
    error = mount(always("a", dialect="llamacpp", context_window=1)).post().json()["error"]
    assert (error["type"], error["code"]) == ("exceed_context_size_error", 400)


def test_copilot_gives_each_call_a_choice_unless_it_streams(mount):
    mock = mount(always({"content": "Looking.", **CALLS}, dialect="copilot"))
    text, *calls = mock.ask().choices
    assert (text.message.content, text.message.tool_calls, text.finish_reason) == (
        "Looking.",
        None,
        "tool_calls",
    )
    assert [[call.function.name for call in c.message.tool_calls] for c in calls] == [
        ["get_weather"],
        ["get_time"],
    ]
    assert {choice["index"] for chunk in mock.chunks() for choice in chunk["choices"]} == {0}
