"""The Responses API and embeddings through the real SDK: recorded, replayed, missed and converted."""

import math

import openai
import pytest
import yaml

from mockserver.cassettes import Recorder, Replay, read_cassette
from mockserver.cassettes.converting import convert, rule_for
from tests.cassettes.helpers import cassette, entry, sdk, upstream_and_recorder
from tests.cassettes.test_convert import script_of

MODEL = "gpt-5"
TOOLS = [{"type": "function", "name": "weather", "parameters": {"type": "object"}}]
SEARCH = {"type": "web_search_call", "action": {"type": "search", "query": "news"}}
HOST = {
    "rules": [
        {"when": {"last_role": "tool"}, "reply": "It is 21 degrees."},
        {"when": {"user": "Weather?"}, "reply": {"tool_calls": [{"name": "weather"}]}},
        {"when": {"user": "News?"}, "reply": {"items": [SEARCH, {"type": "message", "content": "None."}]}},
        {"when": {"user": "Who am I?"}, "replies": ["Ana", "Bo"]},
        {"reply": "Noted."},
    ]
}


def ask(client, said, stream, **more):
    if not stream:
        return client.responses.create(model=MODEL, input=said, **more)
    with client.responses.stream(model=MODEL, input=said, **more) as events:
        return events.get_final_response()


def result_of(response):
    return {"type": "function_call_output", "call_id": response.output[-1].call_id, "output": "21"}


def chained(client, stream):
    first = ask(client, "Weather?", stream, tools=TOOLS)
    return [ask(client, [result_of(first)], stream, tools=TOOLS, previous_response_id=first.id)]


def referring(client, stream):
    first = ask(client, "Weather?", stream, tools=TOOLS)
    references = [{"type": "item_reference", "id": item.id} for item in first.output]
    said = [{"role": "user", "content": "Weather?"}, *references, result_of(first)]
    return [ask(client, said, stream, tools=TOOLS)]


def in_a_conversation(client, stream):
    conversation = client.conversations.create().id
    first = ask(client, "Weather?", stream, tools=TOOLS, conversation=conversation)
    later = [[result_of(first)], "Who am I?", "Who am I?"]
    return [ask(client, said, stream, tools=TOOLS, conversation=conversation) for said in later]


def two_chains(client, stream):
    """Nothing but the id tells the second turns apart."""
    firsts = [ask(client, f"I am {name}", stream) for name in ("Ana", "Bo")]
    return [ask(client, "Who am I?", stream, previous_response_id=first.id) for first in firsts]


def hosted(client, stream):
    return [ask(client, "News?", stream, tools=[{"type": "web_search"}])]


def in_the_background(client, stream):
    response = ask(client, "Think.", stream, background=True)
    while response.status != "completed":
        response = client.responses.retrieve(response.id)
    return [response, ask(client, "Who am I?", stream, previous_response_id=response.id)]


APPS = {
    chained: ["It is 21 degrees."],
    referring: ["It is 21 degrees."],
    in_a_conversation: ["It is 21 degrees.", "Ana", "Bo"],
    two_chains: ["Ana", "Bo"],
    hosted: ["None."],
    in_the_background: ["Noted.", "Ana"],
}


def gist(responses):
    return [
        (each.output_text, [item.type for item in each.output], each.usage.total_tokens) for each in responses
    ]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "chat.yaml"


def record(server, path, app, *arguments):
    with upstream_and_recorder(server, HOST, path) as (_, proxy):
        return app(sdk(proxy), *arguments)


@pytest.mark.parametrize("stream", [False, True], ids=["plain", "streamed"])
@pytest.mark.parametrize("app", APPS)
def test_an_app_gets_the_same_from_its_recording_and_from_the_converted_script(server, path, app, stream):
    live = record(server, path, app, stream)
    assert [each.output_text for each in live] == APPS[app]
    with server.mount(Replay(path, repeat=False)) as replay:
        assert app(sdk(replay), stream) == live
        assert not replay.unused_replies
    for exact in (False, True):
        script = script_of(path, path.parent, exact=exact)
        assert "checks" not in yaml.safe_load(script.read_bytes())
        with server.mount(script) as mock:
            assert gist(app(sdk(mock), stream)) == gist(live)
            assert not mock.problems


def test_a_chained_turn_converts_with_the_question_that_began_it(server, path):
    record(server, path, chained, False)
    first, second = read_cassette(path)
    _, rule = yaml.safe_load(convert([first, second]).text)["rules"]
    assert rule["when"] == {"user": "Weather?", "last_role": "tool"}
    assert rule["reply"]["content"] == "It is 21 degrees."
    assert rule_for(second, [first])["when"] == {**rule["when"], "tool_result_contains": "21"}


def test_a_hosted_tool_converts_to_items(server, path):
    record(server, path, hosted, True)
    items = rule_for(*read_cassette(path))["reply"]["items"]
    assert [item["type"] for item in items] == ["web_search_call", "message"]


def test_one_question_to_both_apis_keeps_both_answers(server, path):
    def app(client):
        chat = client.chat.completions.create(
            model=MODEL, messages=[{"role": "user", "content": "Who am I?"}]
        )
        return chat.choices[0].message.content, ask(client, "Who am I?", False).output_text

    assert record(server, path, app) == ("Ana", "Bo")
    with server.mount(script_of(path, path.parent)) as mock:
        assert app(sdk(mock)) == ("Ana", "Bo")


def test_a_miss_names_the_input_or_the_chain_that_differs(server, path):
    record(server, path, two_chains, False)
    with server.mount(path) as replay:
        with pytest.raises(openai.BadRequestError, match='input: expected "I am Ana", got "I am Ana B"'):
            ask(sdk(replay), "I am Ana B", False)
        with pytest.raises(openai.BadRequestError, match="does not go on from the same response"):
            ask(sdk(replay), "Who am I?", False, previous_response_id="resp_other")


@pytest.mark.parametrize("stream", [False, True], ids=["plain", "streamed"])
def test_an_update_goes_on_from_a_response_that_the_host_has_forgotten(server, path, stream):
    def app(client, last):
        return ask(client, last, stream, previous_response_id=ask(client, "I am Ana", stream).id).output_text

    record(server, path, app, "Bye")
    with server.mount(HOST) as later, server.mount(Recorder(path, later.base_url, mode="update")) as proxy:
        assert app(sdk(proxy), "Who am I?") == "Ana"
        assert later.requests[-1].body["input"][0] == {"role": "user", "content": "I am Ana"}
    with server.mount(path) as replay:
        assert app(sdk(replay), "Who am I?") == "Ana"
        assert not replay.unused_replies


TURNS = {"rules": [{"when": {"turn": number}, "reply": f"turn {number}"} for number in range(1, 5)]}


def talk(mock, *turns):
    client = sdk(mock)
    conversation = client.conversations.create().id
    return [ask(client, said, False, conversation=conversation).output_text for said in turns]


@pytest.mark.parametrize("mode", ["update", "append"])
@pytest.mark.parametrize(
    ("turns", "forgotten"), [("ac", False), ("cb", False), ("ac", True), ("abc", True)], ids=str
)
def test_a_conversation_that_cannot_go_on_is_refused(server, path, mode, turns, forgotten):
    with upstream_and_recorder(server, TURNS, path) as (host, proxy), server.mount(TURNS) as later:
        talk(proxy, "a", "b")
        before = path.read_bytes()
        recorder = Recorder(path, (later if forgotten else host).base_url, mode=mode)
        with server.mount(recorder) as again, pytest.raises(openai.BadRequestError, match="=rewrite"):
            talk(again, *turns)
        assert len(host.requests) == 3
    assert recorder.failures
    assert path.read_bytes() == before


def test_an_update_adds_turns_and_conversations_but_leaves_no_turn_out(server, path):
    def app(mock):
        return talk(mock, "a", "b", "b"), talk(mock, "a")

    with upstream_and_recorder(server, TURNS, path) as (host, proxy):
        talk(proxy, "a", "b")
        with server.mount(Recorder(path, host.base_url, mode="update")) as again:
            assert app(again) == (["turn 1", "turn 2", "turn 3"], ["turn 1"])
        with server.mount(recorder := Recorder(path, host.base_url, mode="update")) as again:
            talk(again, "b")
    assert "left out" in recorder.failures[0]
    with server.mount(path) as replay:
        assert app(replay) == (["turn 1", "turn 2", "turn 3"], ["turn 1"])


def test_a_forgotten_response_of_a_conversation_is_not_spelled_out_in_part(server, path):
    def app(client):
        return ask(client, "a", False, conversation=client.conversations.create().id)

    record(server, path, app)
    with upstream_and_recorder(server, HOST, path, mode="update") as (_, proxy):
        last = app(sdk(proxy))
        with pytest.raises(openai.BadRequestError, match="=rewrite"):
            ask(sdk(proxy), "b", False, previous_response_id=last.id)


TEXTS = ["yes", "東京: #1\nline", "long " * 400]


def embed(client, texts=TEXTS, **more):
    reply = client.embeddings.create(model="text-embedding-3-small", input=texts, **{"dimensions": 3} | more)
    return [each.embedding for each in reply.data]


@pytest.mark.parametrize("form", [{}, {"encoding_format": "float"}], ids=["base64", "float"])
def test_embeddings_replay_and_convert_to_pinned_vectors(server, path, form):
    pins = {text: [1 / 3, 1e-9 * number, -math.pi] for number, text in enumerate(TEXTS)}
    host = {"embeddings": {"vectors": pins, "errors": [{"status": 429, "code": "slow", "retry_after": 2}]}}

    def app(client):
        with pytest.raises(openai.RateLimitError) as refused:
            embed(client, **form)
        return refused.value.code, refused.value.response.headers["retry-after"], embed(client, **form)

    with upstream_and_recorder(server, host, path) as (_, proxy):
        live = app(sdk(proxy))
    assert live[-1] == [pytest.approx(vector) for vector in pins.values()]
    for source in (script_of(path, path.parent), path):
        with server.mount(source) as mock:
            assert app(sdk(mock)) == live
    with (
        server.mount(path) as replay,
        pytest.raises(openai.BadRequestError, match=r'input\[0\]: expected "yes"'),
    ):
        embed(sdk(replay), ["no", *TEXTS[1:]], **form)


def test_embeddings_that_no_pin_can_give_are_named(server, path):
    with upstream_and_recorder(server, {}, path) as (_, proxy):
        embed(sdk(proxy))
        embed(sdk(proxy), [[1, 2]])
        embed(sdk(proxy), dimensions=4)
        with pytest.raises(openai.BadRequestError):
            embed(sdk(proxy), [])
    tokens, longer, late = convert(read_cassette(path)).left_out
    assert "token numbers" in tokens
    assert "one model and length" in longer
    assert "came after" in late


@pytest.mark.parametrize(
    "data", ["[]", "7", '[{"embedding": []}]', '[{"embedding": "AAA="}]', '[{"embedding": "AADAfw=="}]']
)
def test_a_reply_without_sound_vectors_pins_nothing(tmp_path, data):
    recorded = entry({"model": "m", "input": "a"}, f'{{"data": {data}}}', url="https://h/v1/embeddings")
    [reason] = convert(read_cassette(cassette(tmp_path, recorded))).left_out
    assert "one vector for each input" in reason


def test_a_number_too_small_for_a_vector_is_pinned_as_zero(server, tmp_path):
    body = '{"data": [{"embedding": [2.5e-276, 1e-30, 1]}]}'
    path = cassette(tmp_path, entry({"model": "m", "input": "a"}, body, url="https://h/v1/embeddings"))
    with server.mount(script_of(path, tmp_path)) as mock:
        assert embed(sdk(mock), "a", encoding_format="float") == [[0, 1e-30, 1]]
