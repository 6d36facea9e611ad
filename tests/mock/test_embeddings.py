"""`POST /embeddings`: the vectors, their form on the wire, refusals, and what a script can say of them."""

# ruff: noqa: RUF001

import base64
import json
import math
import struct
import subprocess
import sys

import openai
import pytest

from mockserver import ScriptError, limits, load_script
from mockserver.apis.openai.embeddings.reading import EMBEDDINGS
from tests.mock.helpers import serving
from tests.support import NO_EVIDENCE, evidence_folder

SMALL, LARGE, ADA = "text-embedding-3-small", "text-embedding-3-large", "text-embedding-ada-002"
# Each question, and the document that answers it.
ENGLISH = {
    "When will I get my refund?": "Refunds are paid to the original card within five working days.",
    "Do you deliver to the islands?": "We deliver on the mainland in two days, and to any island in a week.",
    "I forgot my PASSWORD": "To reset a password, follow the link that we send to your email address.",
    "what are your warranty policies": "Our policy is a warranty of two years on all of the parts.",
    "Can the batteries be replaced?": "Replacing the battery takes a screwdriver and ten minutes.",
    "Where is order A1234567?": "Order A1234567 is in the van.",
    "Where is order A1234568?": "Order A1234568 is still at the depot, and will be there for a day or two.",
    "What is it that you do with my data?": "Personal data stays encrypted in Frankfurt.",
}
CHINESE = {
    "退款需要多久？": "退款会在五个工作日内退回原来的银行卡。",
    "海岛可以送货吗": "大陆地区两天送货上门，海岛需要一周。",
    "我忘记密码了": "重置密码时，请点击我们发到您邮箱的链接。",
    "保修期是多长时间": "所有零件都享有两年保修。",
    "电池能不能更换": "更换电池只要一把螺丝刀和十分钟。",
    "ＡＰＩ的价格": "调用API按次收费，每千次一元。",
    "猫": "店里不许带猫。",
}
OTHERS = {
    "東京の天気はどうですか": "明日の東京は晴れで、良い天気になります。",
    "배송은 얼마나 걸리나요": "배송에는 이틀이 필요합니다.",
    "Сколько стоит доставка?": "Доставку мы оплачиваем сами.",
    "Wann kommt die Lieferung?": "Lieferungen dauern zwei Tage.",
    "वापसी कब होगी": "पैसे की वापसी पाँच दिन में होती है।",
}
PINS = {"vectors": {"cat": [3, 0.1, -1], "dog": [0, 1, 0]}}


def embed(caller, given, model=SMALL, **fields):
    return [each.embedding for each in caller.sdk.embeddings.create(model=model, input=given, **fields).data]


def post(caller, **fields):
    return caller.http.post(
        caller.mount.base_url + "/embeddings", json={"model": SMALL, "input": "hi", **fields}
    )


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


def nearest(vector, others):
    return max(range(len(others)), key=lambda index: dot(vector, others[index]))


@pytest.mark.parametrize("fields", [{}, {"model": LARGE}, {"dimensions": 1024}])
def test_each_question_finds_its_document(mount, fields):
    caller, pairs = mount({}), ENGLISH | CHINESE | OTHERS
    texts = list(pairs.values())
    documents = embed(caller, texts, **fields)
    assert {q: texts[nearest(embed(caller, q, **fields)[0], documents)] for q in pairs} == pairs


def test_rare_tokens_count_for_more_than_common_ones(mount):
    common = [279, 374, 315, 264, 13]
    question, *documents = embed(mount({}), [[*common, 21639], [*common, 9888], [578, 21639, 2919, 4330]])
    assert nearest(question, documents) == 1


def test_one_shared_everyday_token_outweighs_chance(mount):
    question = [4438, 1317, 656, 73618, 1935, 30]  # How long do refunds take?
    unrelated = [70090, 37271, 36827, 17297, 25132, 101, 1811]
    answer = [4032, 44050, 1935, 4330, 2919, 13]  # Refunds take five days.
    asked, *documents = embed(mount({}), [question, unrelated, answer])
    assert nearest(asked, documents) == 1


def test_texts_with_the_same_words_are_near_but_not_equal_and_others_are_far(mount):
    first, second, other = embed(mount({}), ["dog bites man", "Man bites dog!", "quarterly tax return"])
    assert 0.99 < dot(first, second) < 0.9999 and abs(dot(first, other)) < 0.1


@pytest.mark.parametrize("given", ["hi", "", " ", "?!", "the", "😀", "\0", "a " * 8192, [0], [[5, -1]], [[]]])
@pytest.mark.parametrize("dimensions", [1, 2, 1536])
def test_any_input_has_unit_length(mount, given, dimensions):
    [item] = post(mount({}), input=given, dimensions=dimensions).json()["data"]
    assert len(item["embedding"]) == dimensions
    assert math.hypot(*item["embedding"]) == pytest.approx(1, abs=1e-6)


def test_a_vector_is_the_same_in_any_batch_encoding_and_process(mount):
    caller, text = mount({"seed": 1}), "Refunds 退款"
    [alone] = embed(caller, text, dimensions=3)
    assert embed(caller, ["other", text], dimensions=3, encoding_format="float")[1] == alone
    assert alone == pytest.approx([-0.4808082, -0.4686536, -0.7410717], abs=1e-6)


@pytest.mark.parametrize(
    ("model", "size"), [(SMALL, 1536), (ADA, 1536), (LARGE, 3072), (f"openai/{LARGE}", 3072), ("mine", 1536)]
)
def test_the_model_picks_the_size(mount, model, size):
    assert len(embed(mount({}), "hi", model)[0]) == size


def test_the_body_is_laid_out_as_openai_does(mount):
    response = post(mount({}), input=[[7, 8], [9]], dimensions=2, encoding_format="base64")
    first, second = (each["embedding"] for each in response.json()["data"])
    data = [{"object": "embedding", "index": i, "embedding": each} for i, each in enumerate([first, second])]
    body = {"object": "list", "data": data, "model": SMALL, "usage": {"prompt_tokens": 3, "total_tokens": 3}}
    assert response.text == json.dumps(body, indent=2) + "\n"
    [alone] = post(mount({}), input=[7, 8], dimensions=2).json()["data"]
    assert list(struct.unpack("<2f", base64.b64decode(first))) == alone["embedding"]


def test_azure_names_the_model_in_the_path(mount, http):
    mock = mount({"dialect": "azure", "models": [LARGE]}).mount
    endpoint = mock.base_url.removesuffix("/v1")
    client = openai.AzureOpenAI(
        azure_endpoint=endpoint, azure_deployment=LARGE, api_key="k", api_version="1", http_client=http
    )
    assert len(client.embeddings.create(model=ADA, input="hi").data[0].embedding) == 3072
    unknown = http.post(f"{endpoint}/openai/deployments/other/embeddings", json={"input": "hi"})
    assert unknown.json()["error"]["code"] == "DeploymentNotFound"


def test_embeddings_are_journalled_and_use_up_no_rule(mount):
    caller = mount({"replies": ["first"]})
    embed(caller, "hi")
    [entry] = caller.mount.requests
    assert (entry.outcome, entry.source, entry.body["input"]) == ("answered", "embeddings", "hi")
    assert caller.text() == "first" and not caller.mount.problems


REFUSALS = [
    ({"input": None}, "types", "Invalid type for 'input'"),
    ({"input": ["a", 1]}, "types", "'$.input' is invalid."),
    ({"model": None}, "types", "you must provide a model parameter"),
    ({"encoding_format": "hex"}, "types", "Invalid value: 'hex'."),
    ({"input": []}, "empty_array", "Invalid 'input': input cannot be an empty array."),
    ({"input": ["a", ""]}, "ranges", "Invalid 'input[1]': input cannot be an empty string."),
    (
        {"input": ["a"] * 2049, "dimensions": 1},
        "ranges",
        "Invalid 'input': array length must be 2048 or less.",
    ),
    ({"input": "a " * 8193}, "ranges", "Invalid 'input': maximum context length is 8192 tokens."),
    ({"input": [[1] * 8193]}, "ranges", "Invalid 'input[0]': maximum input length is 8192 tokens."),
    ({"input": ["a " * 8000] * 38}, "ranges", "Requested 304000 tokens, max 300000 tokens per request"),
    ({"dimensions": 0}, "ranges", "0 is less than the minimum of 1 - 'dimensions'"),
    (
        {"dimensions": 1537},
        "ranges",
        "Invalid value for 'dimensions' = 1537. Must be less than or equal to 1536.",
    ),
    ({"model": ADA, "dimensions": 8}, "ranges", "This model does not support specifying dimensions."),
    ({"model": "gpt-4o"}, "model", "You are not allowed to generate embeddings from this model"),
]


@pytest.mark.parametrize(("fields", "check", "message"), REFUSALS)
def test_a_refusal_and_its_switch(mount, fields, check, message):
    caller = mount({"embeddings": {"errors": [500]}})
    response = post(caller, **fields)
    assert response.status_code == (403 if check == "model" else 400)
    assert response.json()["error"]["message"].startswith(message)
    assert caller.mount.requests[0].source == check and caller.mount.unused_replies == [
        "embeddings.errors[0]"
    ]
    assert post(mount({"checks": {check: False}}), **fields).status_code == 200


@pytest.mark.parametrize(
    ("script", "fields"),
    [
        ({}, {"input": ["a"] * 2048, "dimensions": 1}),
        ({}, {"input": [1] * 8192}),
        ({}, {"input": "information " * 8000}),
        ({}, {"model": "mine", "dimensions": 4096}),
        ({}, {"user": "u", "dimensions": None, "encoding_format": None}),
        ({"dialect": "ollama"}, {"input": ["", "a " * 9000]}),
    ],
)
def test_what_the_host_may_accept_passes(mount, script, fields):
    assert post(mount(script), **fields).status_code == 200


@pytest.mark.parametrize("fields", [{"dimensions": 10**15}, {"input": "a" * limits.EMBEDDING_REQUEST_BYTES}])
def test_the_mocks_own_limits_hold_with_checks_off(mount, fields):
    assert post(mount({"checks": False}), **fields).json()["error"]["code"] == "mock_limit"


def test_pinned_vectors_are_sent_as_written_and_set_the_size(mount):
    caller = mount({"embeddings": PINS})
    cat, other, dog = embed(caller, ["cat", "Cat", "dog"], encoding_format="float")
    assert (cat, dog, len(other)) == ([3, 0.1, -1], [0, 1, 0], 3) and other != cat
    assert embed(caller, "cat") == [pytest.approx(cat)] and not caller.mount.warnings
    assert len(embed(caller, "bird", dimensions=8)[0]) == 8
    assert post(caller, input="cat", dimensions=8).json()["error"]["code"] == "mock_bad_reply"


def test_tokens_that_can_match_no_pin_get_a_warning(mount):
    caller = mount({"embeddings": PINS})
    embed(caller, [[4719]])
    [warning] = caller.mount.warnings
    assert "check_embedding_ctx_length=False" in warning


@pytest.mark.parametrize("vectors", [{"a": []}, {"a": [1], "b": [1, 2]}, {"a": [1e39]}, {"a": [math.nan]}])
def test_vectors_that_cannot_be_sent_are_a_mistake_in_the_script(vectors):
    with pytest.raises(ScriptError, match=r"embeddings\.vectors"):
        load_script({"embeddings": {"vectors": vectors}})


def test_ordered_errors_run_out_on_each_mount(mount):
    errors = [{"status": 429, "retry_after": 2, "headers": {"X-Request-Id": "mine"}}, 503]
    script = load_script({"embeddings": {"errors": errors}, "replies": ["hi"]})
    for caller in mount(script), mount(script):
        assert caller.text() == "hi"
        first = post(caller)
        assert (first.headers["retry-after"], first.headers["x-request-id"]) == ("2", "mine")
        assert SMALL in first.json()["error"]["message"] and caller.mount.unused_replies == [
            "embeddings.errors[1]"
        ]
        assert [post(caller).status_code for _ in range(3)] == [503, 200, 200]
        assert not caller.mount.unused_replies and not caller.mount.problems


def test_an_error_never_runs_out(mount):
    caller = mount({"embeddings": {"errors": [429], "error": 500}})
    assert [post(caller).status_code for _ in range(3)] == [429, 500, 500]


def test_a_script_can_switch_embeddings_off(mount):
    caller = mount({"embeddings": False})
    with pytest.raises(openai.NotFoundError, match="embeddings: false"):
        embed(caller, "hi")
    assert caller.mount.problems


def test_workers_embed_but_refuse_ordered_errors(tmp_path, http):
    script = tmp_path / "script.yaml"
    script.write_text("embeddings: {vectors: {hi: [1]}}")
    with serving(script, "--workers", 2) as process:
        response = http.post(f"{process.base_url}/embeddings", json={"model": SMALL, "input": "hi"})
    assert response.json()["data"][0]["embedding"] == [1]
    script.write_text("embeddings: {errors: [500]}")
    command = [sys.executable, "-m", "mockserver", "serve", script, "--workers", "2", "--port", "0"]
    refused = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert refused.returncode == 2 and "script.yaml:1" in refused.stderr and "--workers" in refused.stderr


def layout(text):
    body = json.loads(text)
    vectors = [(type(each["embedding"]), len(each["embedding"])) for each in body["data"]]
    return (
        sorted(body),
        [sorted(each) for each in body["data"]],
        sorted(body["usage"]),
        body["model"],
        vectors,
    )


@pytest.mark.skipif(not evidence_folder(), reason=NO_EVIDENCE)
def test_real_exchanges_with_openai_are_reproduced(mount):
    files = evidence_folder().glob("responses/*/exchanges.jsonl")
    lines = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    recorded = [
        exchange
        for line in lines
        for exchange in line["exchanges"]
        if exchange["url"] == "https://api.openai.com/v1/embeddings"
    ]
    assert {exchange["status"] for exchange in recorded} == {200, 400, 404}
    caller = mount({"models": [SMALL, LARGE, ADA]})
    for exchange in recorded:
        response = caller.http.post(caller.mount.base_url + "/embeddings", content=exchange["request"])
        assert response.status_code == exchange["status"]
        read = layout if exchange["status"] == 200 else json.loads
        assert read(response.text) == read(exchange["body"])


@pytest.mark.parametrize(
    ("script", "kind", "indexes"),
    [
        ({}, str, [0, 1]),
        ({"embeddings": {"variations": ["embedding-numbers"]}}, list, [0, 1]),
        ({"dialect": "mistral"}, list, [0, 1]),
        ({"embeddings": {"variations": ["embedding-no-index"]}}, str, [None, 1]),
        ({"dialect": "gemini"}, str, [None, 1]),
    ],
)
def test_a_variation_or_a_hosts_habit_puts_the_same_vectors_another_way(mount, script, kind, indexes):
    def ask(script, form):
        caller = mount(script)
        asked = {"model": "any", "input": ["a river", "a hill"], "dimensions": 4, "encoding_format": form}
        return caller.http.post(caller.mount.base_url + "/embeddings", json=asked)

    reply = ask(script, "base64")

    data = reply.json()["data"]
    assert ([each.get("index") for each in data], type(data[0]["embedding"])) == (indexes, kind)
    usual = EMBEDDINGS.vectors(ask({}, "float").content)
    assert EMBEDDINGS.vectors(reply.content) == [pytest.approx(each) for each in usual]
