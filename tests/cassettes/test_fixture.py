import pytest

from mockserver.cassettes import read_cassette
from tests.cassettes.helpers import KEY, cassette, said

TEST = """
import openai, pytest

@pytest.mark.chat_mock({marker})
def test_greeting(chat_mock):
    with openai.OpenAI(max_retries=0) as client:
        for text in {texts!r}:
            messages = [dict(role="user", content=text)]
            reply = client.chat.completions.create(model="gpt-4o-mini", messages=messages)
            print("GOT", reply.choices[0].message.content)
"""


@pytest.fixture
def upstream(server, monkeypatch):
    with server.mount({"api_key": KEY, "replies": ["first", "second", "third"]}) as mount:
        monkeypatch.setenv("CHAT_MOCK_UPSTREAM", mount.base_url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield mount


@pytest.fixture
def run(pytester):
    def run(texts, *flags, marker="cassette=True"):
        pytester.makepyfile(test_app=TEST.format(texts=texts, marker=marker))
        result = pytester.runpytest("-s", "-p", "no:hypothesispytest", "-p", "no:asyncio", *flags)
        result.got = [line.partition("GOT ")[2] for line in result.outlines if "GOT " in line]
        return result

    return run


def test_record_modes_follow_pytest_recording(run, upstream, pytester):
    path = pytester.path / "cassettes/test_app/test_greeting.yaml"
    unrecorded = run(["Hi"])
    assert unrecorded.ret == 1
    assert "--chat-record=once" in unrecorded.stdout.str()

    assert run(["Hi"], "--record-mode=once").got == ["first"]
    assert KEY not in path.read_text()
    changed = run(["Hello"], "--record-mode=once")
    assert changed.ret == 1
    assert "messages[0].content" in changed.stdout.str()

    assert run(["Hi", "Bye"], "--record-mode=new_episodes").got == ["first", "second"]
    assert run(["Hi"], "--chat-record=rewrite").got == ["third"]
    replayed = run(["Hi"])
    assert (replayed.ret, replayed.got) == (0, ["third"])
    assert (len(read_cassette(path)), len(upstream.requests)) == (1, 3)


def test_a_named_cassette_with_an_unplayed_recording_fails_the_test(run, pytester):
    cassette(pytester.path, said("Hi", "Hello"), said("Bye", "Bye"), name="shared.yaml")
    result = run(["Other"], "-p", "no:recording", marker="cassette='shared.yaml', in_order=True")
    assert (result.ret, result.got) == (1, ["Hello"])
    assert "shared.yaml #2" in result.stdout.str()


def test_recording_needs_a_named_upstream(run, monkeypatch):
    for name in ("CHAT_MOCK_UPSTREAM", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    result = run(["Hi"], "-p", "no:recording", marker="cassette=True, record_mode='once'")
    assert result.ret == 1
    assert "name the server: CHAT_MOCK_UPSTREAM=" in result.stdout.str()
