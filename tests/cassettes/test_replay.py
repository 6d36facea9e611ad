import json
import re

import openai
import pytest

from mockserver import MockServer
from mockserver.cassettes import Replay
from mockserver.core.exchange import URL_HEADER, Request
from tests.cassettes.helpers import (
    answer,
    cassette,
    completion,
    entry,
    miss,
    question,
    receive,
    said,
    sdk,
    send,
)

STREAM = {"content-type": ["text/event-stream"]}
EVENTS = [b'data: {"choices":[{"index":0,"delta":{"content":"%s"}}]}\n\n' % word for word in (b"a", b"b")]


@pytest.fixture
def replay(server, tmp_path):
    mounts = []

    def mount(*entries, **options):
        mounts.append(server.mount(Replay(cassette(tmp_path, *entries), **options)))
        return mounts[-1].__enter__()

    yield mount
    for each in mounts:
        each.__exit__(None, None, None)


def test_a_mock_server_takes_a_cassette_path(tmp_path):
    with MockServer(cassette(tmp_path, said("Hi", "Hello"))) as mock:
        assert sdk(mock).chat.completions.create(**question("Hi")).choices[0].message.content == "Hello"
        assert mock.requests[0].to_json()["source"] == "chat.yaml #1"


def test_key_order_spacing_and_number_spelling_do_not_matter(replay):
    mock = replay(entry(question("é", temperature=1.0), completion("yes")))
    body = '{"temperature": 1,\n"messages":[{"content":"é","role":"user"}],"model":"gpt-4o-mini"}'
    assert answer(send(mock, body.encode())) == "yes"
    assert "temperature" in miss(send(mock, question("é", temperature=True)))


@pytest.mark.parametrize(
    "url",
    [
        "http://localhost:11434/v1/chat/completions",
        "https://api.groq.com/openai/v1/chat/completions",
        "https://a.openai.azure.com//openai/deployments/d/chat/completions?api-version=2024-02-01",
        "<API_BASE>chat/completions",
    ],
)
def test_host_port_and_base_path_do_not_matter(replay, url):
    assert answer(send(replay(said("Hi", "Hello", url=url)), question("Hi"))) == "Hello"


def test_azure_deployments_are_different_models(replay):
    path = "/openai/deployments/{}/chat/completions".format
    mock = replay(*(said("Hi", name, url=f"https://a.azure.com{path(name)}") for name in ("big", "small")))
    assert answer(send(mock, question("Hi"), path("small"))) == "small"
    assert 'deployment: expected "big", got "other"' in miss(send(mock, question("Hi"), path("other")))


def test_identical_requests_replay_in_order_and_then_repeat_the_last(replay):
    mock = replay(said("Hi", "1"), said("Other", "x"), said("Hi", "2"))
    assert [answer(send(mock, question("Hi"))) for _ in range(3)] == ["1", "2", "2"]


def test_without_repeat_a_recording_plays_once(replay):
    mock = replay(said("Hi", "1"), repeat=False)
    assert answer(send(mock, question("Hi"))) == "1"
    assert "used up" in miss(send(mock, question("Hi")))


def test_the_sdk_retries_through_a_recorded_429(replay):
    limited = entry(question("Hi"), '{"error": {}}', status=429, headers={"Retry-After-Ms": ["1"]})
    client = sdk(replay(limited, said("Hi", "Hello"))).with_options(max_retries=1)
    assert client.chat.completions.create(**question("Hi")).choices[0].message.content == "Hello"


def test_a_changed_prompt_names_the_nearest_of_many(replay):
    mock = replay(*(said(f"What is the weather in city{number}?", "ok") for number in range(300)))
    message = miss(send(mock, question("What was the weather in city250?")))
    assert "chat.yaml #251" in message
    assert 'expected "What is the weather in city250?", got "What was the weather in city250?"' in message
    logged = mock.requests[0].to_json()
    assert (logged["outcome"], logged["field"]) == ("unmatched", "messages[0].content")


def test_a_miss_names_everything_that_differs(replay):
    def request(mark):
        return question("Hi", metadata={f"field{number}": mark for number in range(70)})

    message = miss(send(replay(entry(request("old"), completion("Hello"))), request("new")))
    assert message.count('expected "old", got "new"') == 20
    assert set(re.findall(r"metadata\.field(\d+)", message)) == set(map(str, range(70)))


def test_a_miss_names_each_changed_line_of_a_prompt(replay):
    old = [f"Rule {number}: be kind." for number in range(40)]
    new = ["Be brief.", *old[:20], "Rule 20: be rude.", *old[21:39]]
    message = miss(send(replay(said("\n".join(old), "Hello")), question("\n".join(new))))
    assert message.partition("differs at ")[2].partition(" It is the next")[0].split("; ") == [
        'messages[0].content line 1: expected nothing, got "Be brief."',
        'messages[0].content line 22: expected "Rule 20: be kind.", got "Rule 20: be rude."',
        'messages[0].content line 41: expected "Rule 39: be kind.", got nothing.',
    ]


@pytest.mark.parametrize("mask", [r"\d\d:\d\d", [re.compile(r"AT \S+", re.IGNORECASE)]])
def test_a_masked_timestamp_leaves_the_rest_of_the_prompt_to_match(replay, mask):
    mock = replay(said("Oslo at 09:15", "Cold"), said("Rome at 09:16", "Warm"), mask=mask)
    assert [answer(send(mock, question(f"{city} at 17:40"))) for city in ("Rome", "Oslo")] == ["Warm", "Cold"]
    assert "Bern" in miss(send(mock, question("Bern at 17:40")))


def test_a_mask_that_is_no_pattern_is_refused(tmp_path):
    with pytest.raises(ValueError, match="not a regular expression"):
        Replay(cassette(tmp_path, said("Hi", "Hello")), mask="(")


def test_a_plain_request_never_gets_a_recorded_stream(replay):
    mock = replay(entry(question("Hi", stream=True), b"".join(EVENTS), headers=STREAM))
    assert "stream: expected true, got nothing" in miss(send(mock, question("Hi")))


def test_named_fields_are_ignored_on_both_sides(replay):
    def tagged(run, text="Hi"):
        return {"messages": [{"role": "user", "name": run, "content": text}], "metadata": {"run": run}}

    mock = replay(
        entry(tagged("a") | {"user": "u"}, completion("ok")),
        ignore=["user", "metadata.run", "messages[*].name"],
    )
    assert answer(send(mock, tagged("b"))) == "ok"
    message = miss(send(mock, tagged("b", "Bye")))
    assert "messages[0].content" in message
    assert "metadata" not in message


def test_a_malformed_field_name_is_refused(tmp_path):
    with pytest.raises(ValueError, match="is not a field"):
        Replay(cassette(tmp_path, said("Hi", "1")), ignore="messages[")


def test_normalised_ids_must_still_pair_the_same_way(replay):
    def history(calls, results):
        asked = {"role": "assistant", "tool_calls": [{"id": name} for name in calls]}
        return {"messages": [asked, *({"role": "tool", "tool_call_id": name} for name in results)]}

    recorded = entry(history("ab", "ab"), completion("ok"))
    assert "tool_calls[0].id" in miss(send(replay(recorded), history("xy", "xy")))
    mock = replay(recorded, normalize_ids=True)
    assert answer(send(mock, history("xy", "xy"))) == "ok"
    assert "tool_call_id" in miss(send(mock, history("xy", "yx")))


def test_in_order_ignores_bodies_and_runs_out(replay):
    mock = replay(said("a", "1"), said("b", "2"), in_order=True)
    assert [answer(send(mock, question(text))) for text in "bz"] == ["1", "2"]
    assert "used up" in miss(send(mock, question("a")))


def test_a_recording_without_its_request_body_needs_in_order(replay):
    recorded = entry(None, completion("ok"))
    assert "did not keep the request body" in miss(send(replay(recorded), question("Hi")))
    assert answer(send(replay(recorded, in_order=True), question("Hi"))) == "ok"


def test_unplayed_recordings_are_listed(replay):
    mock = replay(said("a", "1"), said("b", "2"))
    send(mock, question("a"))
    assert mock.unused_replies == ['chat.yaml #2: POST /chat/completions "b"']


def test_a_recorded_request_skips_the_checks(replay):
    orphan = {"model": "m", "messages": [{"role": "tool", "tool_call_id": "x", "content": "1"}], "odd": 1}
    assert answer(send(replay(entry(orphan, completion("ok"))), orphan)) == "ok"


def test_other_endpoints_replay_by_path_and_query(replay):
    def page(query):
        return entry(None, json.dumps({"page": query}), method="GET", url=f"https://h/v1/files?{query}")

    mock = replay(
        page("after=1&limit=2"), page("after=2&key=s"), entry(None, "", status=204, url="https://h/v1/x")
    )
    assert send(mock, b"", "/v1/files?limit=2&after=1", "GET").json() == {"page": "after=1&limit=2"}
    assert send(mock, b"", "/v1/files?after=2&key=other", "GET").json() == {"page": "after=2&key=s"}
    assert send(mock, b"", "/v1/x").status_code == 204
    assert "No recording of GET /files?after=3" in miss(send(mock, b"", "/v1/files?after=3", "GET"))


def test_an_upload_matches_whatever_its_boundary(replay):
    form = "--{0}\r\ncontent-disposition: form-data\r\n\r\n{1}\r\n--{0}--\r\n".format
    mock = replay(entry(form("one", "sound"), "{}", url="https://h/v1/audio/transcriptions"))
    assert send(mock, form("two", "sound").encode(), "/v1/audio/transcriptions").status_code == 200
    assert miss(send(mock, form("two", "noise").encode(), "/v1/audio/transcriptions"))


def test_only_useful_headers_are_served(replay):
    private = {
        "Set-Cookie": ["a=b"],
        "OpenAI-Organization": ["acme"],
        "openai-project": ["p"],
        "X-Who": ["me"],
    }
    stale = {"Content-Length": ["3"], "Content-Encoding": ["gzip"], "Transfer-Encoding": ["chunked"]}
    useful = {
        "X-Request-ID": ["req_1"],
        "x-ratelimit-remaining-tokens": [5],
        "Retry-After": ["1\r\nx-who: 2"],
    }
    response = send(replay(said("Hi", "Hello", headers=private | stale | useful)), question("Hi"))
    assert answer(response) == "Hello"
    assert set(response.headers) - {"connection"} == {
        "content-type",
        "content-length",
        "x-request-id",
        "x-ratelimit-remaining-tokens",
    }


def test_a_severed_stream_breaks_after_its_events(replay):
    mock = replay(entry(question("Hi", stream=True), b"".join(EVENTS), headers=STREAM, severed=True))
    assert receive(mock, question("Hi", stream=True)) == (200, b"".join(EVENTS), True)


def test_a_recorded_error_reaches_the_sdk(replay):
    mock = replay(entry(question("Hi"), '{"error": {"message": "No such model"}}', status=404))
    with pytest.raises(openai.NotFoundError, match="No such model"):
        sdk(mock).chat.completions.create(**question("Hi"))


@pytest.mark.parametrize(("realtime", "waits"), [(False, [0, 0]), (True, [0.25, 0.5])])
def test_each_event_is_one_write_and_waits_only_when_asked(tmp_path, realtime, waits):
    path = cassette(tmp_path, entry("{}", b"".join(EVENTS), headers=STREAM, arrivals_ms=[250, 750]))
    given = Replay(path, realtime=realtime).respond(Request("POST", "/v1/chat/completions", "", [], b"{}"))
    assert [data for _, data in given.pieces] == EVENTS
    assert [given.delay + given.pieces[0][0], given.pieces[1][0]] == waits


def test_a_miss_is_compared_with_a_recording_that_is_still_to_play(replay):
    mock = replay(said("Weather in Oslo on Monday?", "Rain"), said("And the day after, in Lima?", "Sun"))
    assert answer(send(mock, question("Weather in Oslo on Monday?"))) == "Rain"
    assert "The nearest not yet played is chat.yaml #2" in miss(
        send(mock, question("Weather in Oslo on Sunday?"))
    )
    assert answer(send(mock, question("And the day after, in Lima?"))) == "Sun"
    assert "The nearest is chat.yaml #1" in miss(send(mock, question("Weather in Oslo on Sunday?")))


@pytest.mark.parametrize(
    ("asked", "offered"),
    [
        ([question("First at 10:01")], True),
        ([question("First at 09:00"), question("Second one at 10:02")], True),
        ([question("First at 10:01"), question("Second one at 10:02")], True),
        ([question("Second one at 10:02")], False),
        ([question("First at 10:01", stream=True)], False),
        ([question("First at 09:00"), question("First at 09:00"), question("Second one at 10:02")], False),
    ],
)
def test_a_miss_offers_in_order_only_where_that_would_work(replay, asked, offered):
    entries = [said("First at 09:00", "F"), said("Second one at 09:00", "S")]
    mock = replay(*entries)
    last = [send(mock, body) for body in asked][-1]
    assert ("in_order=True" in miss(last)) == offered
    if offered:
        mock = replay(*entries, in_order=True)
        assert [answer(send(mock, body)) for body in asked] == ["F", "S"][: len(asked)]


@pytest.mark.parametrize("url", ["**REDACTED**", "<URL>", "https://redacted.invalid", ""])
def test_a_recording_whose_url_was_redacted_is_matched_by_method_and_body(replay, url):
    entries = [said("Hi", "Hello", url=url), said("Bye", "Goodbye", url=url)]
    mock = replay(*entries, said("Named", "Yes"))
    assert [answer(send(mock, question(text))) for text in ("Bye", "Named", "Hi")] == [
        "Goodbye",
        "Yes",
        "Hello",
    ]
    assert miss(send(mock, question("Hi"), method="PUT"))
    assert 'expected "Bye", got "Bye now"' in miss(send(replay(*entries), question("Bye now")))
    assert answer(send(replay(*entries, in_order=True), question("Other"))) == "Hello"


def test_the_same_request_to_two_hosts_gets_each_one_s_recording(replay):
    mock = replay(
        *(said("Hi", host, url=f"https://{host}/v1/chat/completions") for host in ("a.test", "b.test"))
    )
    named = [{URL_HEADER: f"https://{host}/v1/chat/completions"} for host in ("b.test", "b.test", "c.test")]
    assert [answer(send(mock, question("Hi"), headers=each)) for each in named] == [
        "b.test",
        "b.test",
        "a.test",
    ]


def test_a_fresh_replay_keeps_its_own_place(tmp_path):
    first = Replay(cassette(tmp_path, said("Hi", "One"), said("Hi", "Two")))
    request = Request("POST", "/v1/chat/completions", "", [], json.dumps(question("Hi")).encode())
    assert first.respond(request).source == "chat.yaml #1"
    second = first.fresh()
    assert second.find(request, host="other.test") is None
    assert [each.respond(request).source for each in (second, first)] == ["chat.yaml #1", "chat.yaml #2"]
    assert (len(first.unused()), len(second.unused())) == (0, 1)
