import gzip
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from vcr.serialize import deserialize
from vcr.serializers import yamlserializer

from mockserver.cassettes import CassetteError, Interaction, read_cassette
from mockserver.cassettes.reading import parse_cassette
from mockserver.cassettes.recording.cassette_file import CassetteFile
from mockserver.cassettes.recording.entries import interaction_text
from mockserver.cassettes.recording.revision import Revision
from tests.cassettes.helpers import URL, cassette, completion, question, said

AWKWARD = st.lists(
    st.sampled_from(
        [
            *" \t\n\r\x00\x85\u2028\ufeff\"'\\#:-😀é",
            "...",
            "---",
            "base64:",
            "null",
            "1",
            *"{}[],\x7f\uffff",
            "\\n",
            "a " * 70,
        ]
    )
).map(lambda parts: "".join(parts).encode())


def text(body):
    return interaction_text(Interaction("POST", URL, body, 200, (), body))


def add(file, body):
    interaction = Interaction("POST", URL, body, 200, (), body)
    file.add([(interaction_text(interaction), interaction)])


def bodies(path):
    return [found.body for found in read_cassette(path)]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(AWKWARD | st.binary())
def test_any_body_comes_back_exactly_here_and_in_vcrpy(tmp_path_factory, body):
    data = b"interactions:\n" + text(body) + text(b"next") + b"version: 1\n"
    ours = parse_cassette(data, tmp_path_factory.getbasetemp())[0]
    requests, responses = deserialize(data.decode(), yamlserializer)
    assert ours.body == ours.request_body == responses[0]["body"]["string"] == body
    assert (requests[0].body or b"") == body


def test_a_changed_line_of_a_prompt_is_one_line_of_a_diff():
    def lines(third):
        prompt = "\n".join(["You are a clerk. " * 20, "  Be brief.", third, "Say 再见."])
        body = json.dumps(question(prompt, tools=[{"type": "function"}])).encode()
        return interaction_text(Interaction("POST", URL, body, 200, (), b"{}")).decode().splitlines()

    pairs = zip(lines("Be kind."), lines("Be very, very firm."), strict=True)
    assert [new.strip() for old, new in pairs if old != new] == ["Be very, very firm.\\\\n\\"]


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="counts writes as Linux reports them")
def test_the_bytes_written_grow_with_the_file_not_with_its_square(tmp_path):
    def written():
        return int(re.search(r"wchar: (\d+)", Path("/proc/self/io").read_text())[1])

    writer, before = CassetteFile(tmp_path / "chat.yaml"), written()
    for number in range(100):
        add(writer, b"%d" % number + b"x" * 2000)
    assert written() - before < 3 * writer.path.stat().st_size
    assert len(bodies(writer.path)) == 100


OLD = yaml.safe_dump([said("old", "old")])
EXISTING = {
    "as VCR.py writes it": f"interactions:\n{OLD}version: 1\n",
    "with comments": f"# Recorded by Ana\nversion: 1\ninteractions:  # kept\n{OLD}# end",
    "indented by a formatter": "interactions:\n" + "".join(f"  {line}\n" for line in OLD.splitlines()),
    "from Windows": f"\ufeffinteractions:\n{OLD}version: 1\n".replace("\n", "\r\n"),
    "between markers": f"---\ninteractions:\n{OLD}...\n",
}


@pytest.mark.parametrize("before", EXISTING.values(), ids=EXISTING)
def test_adding_keeps_every_line_that_was_there(tmp_path, before):
    path = tmp_path / "chat.yaml"
    path.write_bytes(before.encode())
    add(CassetteFile(path), b"data: 1\n\ndata: 2\n\n")
    assert bodies(path) == [completion("old").encode(), b"data: 1\n\ndata: 2\n\n"]
    lines = iter(path.read_bytes().splitlines())
    assert all(line in lines for line in before.encode().splitlines())


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"interactions": [said("a", "b")]}).encode(),
        f"http_interactions:\n{OLD}".encode(),
        gzip.compress(f"interactions:\n{OLD}".encode()),
    ],
    ids=["json", "ruby", "gzip"],
)
def test_another_format_is_not_added_to(tmp_path, content):
    (tmp_path / "chat.yaml").write_bytes(content)
    with pytest.raises(CassetteError, match=r"can only add to a VCR\.py YAML cassette"):
        CassetteFile(tmp_path / "chat.yaml").prepare()


def test_threads_lose_nothing_and_leave_no_drafts(tmp_path):
    writer = CassetteFile(tmp_path / "chat.yaml")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: add(writer, b"%d" % number), range(100)))
    assert sorted(map(int, bodies(writer.path))) == list(range(100))
    writer.close()
    assert list(tmp_path.iterdir()) == [writer.path]


def test_what_another_writer_added_meanwhile_is_kept(tmp_path):
    first, second = CassetteFile(tmp_path / "chat.yaml"), CassetteFile(tmp_path / "chat.yaml")
    for writer, body in [(first, b"1"), (second, b"2"), (first, b"3")]:
        add(writer, body)
    assert bodies(first.path) == [b"1", b"2", b"3"]


def test_a_failed_write_leaves_the_file_whole_and_is_made_up_later(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = cassette(tmp_path, said("old", "old"))
    revision, before = Revision(path, "new_episodes", "", shared=False, hold_errors=False), path.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(CassetteError, match="No space left"):
        patch.setattr(os, "fsync", full_disk)
        revision.add(Interaction("POST", URL, b"", 200, (), b"1"), ())
    assert path.read_bytes() == before
    revision.add(Interaction("POST", URL, b"", 200, (), b"2"), ())
    assert bodies(path)[1:] == [b"1", b"2"]
