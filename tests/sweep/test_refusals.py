"""A request that someone else's mock took is accused only when the real host is sure to refuse it."""

import json

import pytest

from mockserver.apis import reader_for
from mockserver.core.change import HttpReply
from mockserver.sweep.refusals import refused
from tests.sweep.exchanges import URLS, recorded, request_to

CHAT, RESPONSES = URLS["chat"], URLS["responses"]
AZURE = "https://mine.openai.azure.com/openai/deployments/gpt-5/chat/completions"
HI = {"role": "user", "content": "Hi"}
ORPHAN = {"model": "gpt-4o", "messages": [HI, {"role": "tool", "tool_call_id": "call_1", "content": "Sunny"}]}
OUTPUT = {"type": "function_call_output", "call_id": "call_1", "output": "Sunny"}
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,ZmFrZQ=="}}
HOSTS = {
    "azure": "mine.openai.azure.com",
    "gemini": "generativelanguage.googleapis.com",
    "mistral": "api.mistral.ai",
    "deepseek": "api.deepseek.com",
    "groq": "api.groq.com",
    "openrouter": "openrouter.ai",
    "ollama": "localhost:11434",
}


def check_for(url, body, status=200):
    result = refused(
        "t", reader_for("POST", url), request_to(url, body), url, HttpReply(status, [], b""), None
    )
    return result and result.title


@pytest.mark.parametrize(
    ("url", "body", "check"),
    [
        (CHAT, ORPHAN, "orphan_tool_message"),
        (CHAT, ORPHAN | {"model": "made-up"}, "orphan_tool_message"),
        (CHAT, {"model": "gpt-5", "messages": [HI], "max_tokens": 5}, "reasoning_model"),
        (
            CHAT,
            {"model": "gpt-4o", "messages": [HI], "response_format": {"type": "json_object"}},
            "json_word",
        ),
        (RESPONSES, {"model": "gpt-4o", "input": [HI, OUTPUT]}, "orphan_tool_message"),
        (
            "https://api.openai.com/v1/embeddings",
            {"model": "text-embedding-3-small", "input": []},
            "empty_array",
        ),
        (AZURE, ORPHAN, "orphan_tool_message"),
        ("http://127.0.0.1:8000/v1/chat/completions", ORPHAN, "orphan_tool_message"),
        (
            "https://api.deepseek.com/chat/completions",
            ORPHAN | {"messages": [HI | {"role": "developer"}]},
            "developer_role",
        ),
        # None of these is sure.
        (CHAT, {"model": "made-up", "messages": [HI], "max_tokens": 5}, None),
        (CHAT, {"model": "gpt-4o", "messages": [HI | {"content": [IMAGE]}]}, None),
        (CHAT, b"\x1f\x8b compressed", None),
        (RESPONSES, {"model": "gpt-4o", "input": [OUTPUT], "previous_response_id": "resp_1"}, None),
        (RESPONSES, {"model": "gpt-4o", "input": [OUTPUT], "conversation": "conv_1"}, None),
        (RESPONSES, {"model": "gpt-4o", "input": [{"type": "item_reference", "id": "fc_1"}, OUTPUT]}, None),
        (RESPONSES, {"model": "gpt-4o", "input": [HI | {"type": "message", "id": "made-up"}]}, None),
        (AZURE, {"messages": [HI], "max_tokens": 5}, None),
        ("https://llm.example/v1/chat/completions", ORPHAN, None),
        ("http://localhost:11434/v1/chat/completions", ORPHAN, None),
        ("http://127.0.0.1:8000/v1/chat/completions", ORPHAN | {"model": "llama3"}, None),
    ],
)
def test_only_a_sure_refusal_is_given(url, body, check):
    assert check_for(url, body) == check


def test_a_test_that_expects_the_error_is_not_accused():
    assert check_for(CHAT, ORPHAN, status=400) is None


def test_no_request_that_a_real_host_accepted_is_refused(evidence):
    accepted = [(each.url, each.request.raw) for each in recorded(evidence) if each.reply.status == 200]
    others = map(json.loads, (evidence / "other-hosts-accepted.jsonl").read_bytes().splitlines())
    accepted += [(f"https://{HOSTS[each['host']]}/v1/chat/completions", each["request"]) for each in others]

    assert len(accepted) > 300
    assert [(url, check) for url, body in accepted if (check := check_for(url, body))] == []
