"""The table of OpenAI's models."""

from typing import get_args

import openai
import pytest
from openai.types import ChatModel, ResponsesModel

from mockserver.apis.openai.models import model_named
from tests.mock.helpers import always, tool, user

TOOLS = {"tools": [tool()]}


def test_the_table_knows_every_model_that_the_sdk_lists():
    names = {
        *get_args(ChatModel),
        *(name for choice in get_args(ResponsesModel) for name in get_args(choice)),
    }
    assert {"gpt-4o", "o3-pro"} < names
    unknown = sorted(name for name in names if not model_named(name).family)
    assert not unknown, f"mockserver/model/models.py is stale: openai {openai.__version__} lists {unknown}"


@pytest.mark.parametrize(
    ("model", "fields", "words"),
    [
        ("gpt-5.6-luna", {"max_tokens": 5}, "Use 'max_completion_tokens' instead."),
        ("gpt-5.2-2025-12-11", {"max_tokens": 5}, "Use 'max_completion_tokens' instead."),
        ("gpt-5.1", {"stop": "x"}, "'stop' is not supported"),
        ("gpt-4o", {"reasoning_effort": "none"}, "Unrecognized request argument supplied: reasoning_effort"),
        ("gpt-5.4", TOOLS | {"reasoning_effort": "low"}, "Function tools with reasoning_effort"),
        ("gpt-5.6-luna", TOOLS, "are not supported for gpt-5.6-luna in /v1/chat/completions."),
    ],
)
def test_a_known_model_refuses_what_an_unknown_one_takes(mount, model, fields, words):
    mock = mount(always("hi"))
    assert words in mock.post(model=model, **fields).json()["error"]["message"]
    assert mock.post(model=f"{model}-next", **fields).is_success


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        ("gpt-5.4", TOOLS | {"stop": "x"}),
        ("gpt-5.6-luna", TOOLS | {"reasoning_effort": "none"}),
        ("gpt-5.2", {"temperature": 0, "reasoning_effort": "low"}),
        ("o3-mini", {"stop": "x"}),
        ("gpt-4o", {"max_tokens": 16384}),
    ],
)
def test_what_a_model_takes_or_may_take_passes(mount, model, fields):
    assert mount(always("hi")).post(model=model, **fields).is_success


def test_on_azure_the_path_picks_the_model(mount, http):
    mock = mount(always("hi"))

    def post(deployment, **fields):
        url = f"{mock.mount.base_url.removesuffix('/v1')}/openai/deployments/{deployment}/chat/completions"
        return http.post(url, json={"messages": [user()], **fields})

    assert post("prod", model=None).json()["model"] == "prod"
    assert post("prod", model="gpt-3.5-turbo", reasoning_effort="low").is_success
    assert post("gpt-5", model=None, max_tokens=5).json()["error"]["param"] == "max_tokens"
    assert "you must provide a model" in mock.post(model=None).text


def test_the_fast_tier_is_served_as_priority(mount):
    assert mount(always("hi")).post(service_tier="fast").json()["service_tier"] == "priority"
