import base64
import gzip
import json
import sys
import textwrap
import zlib

import brotli
import pytest
import yaml

from mockserver import MockServer
from mockserver.cassettes import CassetteError, is_cassette, read_cassette
from mockserver.cassettes.interaction import Malformed
from mockserver.cassettes.reading import read_library
from mockserver.cassettes.reading.compression import Inflater
from mockserver.core.event_stream import split_events
from mockserver.documents.yaml_reader import parse_yaml
from tests.cassettes.helpers import URL, cassette, completion, entry, question, said

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ASKED = json.dumps(question("Hi"), separators=(",", ":"))
TOLD = completion("Grüß dich")
REQUEST = {"method": "POST", "uri": URL, "body": ASKED}
STATUS = {"status": {"code": 200}}


def b64(data):
    return base64.b64encode(data).decode()


def har(content, headers=(), status=200):
    request = {"method": "POST", "url": URL, "postData": {"text": ASKED}}
    listed = [{"name": name, "value": value} for name, value in headers]
    response = {"status": status, "headers": listed, "content": content}
    return {"log": {"entries": [{"request": request, "response": response}]}}


def proxy_json(body, content_type):
    request = {"RequestUri": URL, "RequestMethod": "POST", "RequestBody": question("Hi")}
    response = {"StatusCode": 200, "ResponseHeaders": {"Content-Type": content_type}, "ResponseBody": body}
    return {"Entries": [request | response]}


def vcr(response, request=REQUEST, key="interactions"):
    return {key: [{"request": request, "response": response}]}


def stored(body, encoding):
    return vcr({**STATUS, "headers": {"Content-Encoding": [encoding]}, "body": {"string": body}})


def nock(response, *raw_headers):
    asked = {"scope": "https://api.openai.com", "method": "POST", "path": "/v1/chat/completions"}
    return [
        {**asked, "body": question("Hi"), "status": 200, "response": response, "rawHeaders": [*raw_headers]}
    ]


def read(tmp_path, content):
    path = tmp_path / "sample.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_cassette(path)


BROTLI = brotli.compress(TOLD.encode())
BR = [("Content-Encoding", "br")]
LAYOUTS = {
    "current": vcr({**STATUS, "body": {"string": TOLD}}),
    "gzip body": stored(gzip.compress(TOLD.encode()), "gzip"),
    "gzip in two members": stored(
        gzip.compress(TOLD.encode()[:9]) + gzip.compress(TOLD.encode()[9:]), "gzip"
    ),
    "deflate body": stored(zlib.compress(TOLD.encode()), "deflate"),
    "brotli body": stored(BROTLI, "br"),
    "zstd in two frames": stored(zstd.compress(TOLD.encode()[:9]) + zstd.compress(TOLD.encode()[9:]), "zstd"),
    "go-vcr": vcr(
        {"status": "200 OK", "code": 200, "body": TOLD}, {"method": "POST", "url": URL, "body": ASKED}
    )
    | {"version": 2},
    "nock text": nock(TOLD),
    "nock gzip": nock(textwrap.wrap(gzip.compress(TOLD.encode()).hex(), 40), "Content-Encoding", "gzip"),
    "gzip without its header": stored(gzip.compress(TOLD.encode()), "identity"),
    **{f"plain, labelled {name}": stored(TOLD, name) for name in ("gzip", "br", "deflate", "zstd")},
    "old httpx": vcr({"status_code": 200, "content": TOLD, "http_version": "HTTP/1.1"}),
    "parallel lists": {"requests": [REQUEST], "responses": [{**STATUS, "body": {"string": TOLD}}]},
    "ruby base64": vcr(
        {**STATUS, "body": {"base64_string": base64.encodebytes(TOLD.encode()).decode()}},
        {"method": "post", "uri": URL, "body": {"encoding": "UTF-8", "string": ASKED}},
        "http_interactions",
    ),
    "single pair": {"request": REQUEST, "response": {**STATUS, "body": TOLD}},
    "har": har({"text": TOLD}, BR),
    "har brotli": har({"text": b64(BROTLI), "encoding": "base64"}, BR),
    "har chunk list": har({"text": json.dumps([b64(BROTLI[:7]), b64(BROTLI[7:])]), "encoding": "base64"}, BR),
    "test proxy lines": proxy_json([TOLD[:9], TOLD[9:]], "text/event-stream"),
    "test proxy binary": proxy_json(b64(TOLD.encode()), "audio/mpeg"),
}


@pytest.mark.parametrize("tree", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_interaction(tmp_path, tree):
    [found] = read(tmp_path, yaml.safe_dump(tree))
    assert (found.method, found.url, found.status) == ("POST", URL, 200)
    assert json.loads(found.request_body) == question("Hi")
    assert found.body == TOLD.encode()


SAVED_AS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzipped": lambda text: gzip.compress(text.encode()),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(
    "dump", [yaml.safe_dump, lambda tree: json.dumps(tree, indent=2)], ids=["yaml", "json"]
)
def test_how_a_file_was_saved_does_not_matter(tmp_path, dump, save):
    assert read(tmp_path, save(dump(LAYOUTS["current"])))[0].body == TOLD.encode()


@pytest.mark.parametrize(
    "tree", [vcr({**STATUS, "body": {"parsed_body": json.loads(TOLD)}}), nock(json.loads(TOLD))]
)
def test_a_tree_is_served_without_its_wrapper(tmp_path, tree):
    [found] = read(tmp_path, json.dumps(tree))
    assert json.loads(found.body) == json.loads(TOLD)


@pytest.mark.parametrize(
    ("chunks", "stream"),
    [
        ([{"choices": []}], b'data: {"choices":[]}\n\ndata: [DONE]\n\n'),
        ([{"type": "response.created"}], b'event: response.created\ndata: {"type":"response.created"}\n\n'),
    ],
)
def test_a_list_of_chunks_is_served_as_a_stream(tmp_path, chunks, stream):
    [found] = read(tmp_path, yaml.safe_dump(vcr({**STATUS, "body": {"parsed_body": chunks}})))
    assert (found.body, found.content_type.partition(";")[0]) == (stream, "text/event-stream")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", [yaml.safe_dump(LAYOUTS["go-vcr"]), json.dumps(LAYOUTS["nock text"], indent=2)]
)
def test_a_cassette_is_known_in_any_encoding(tmp_path, text, encoding):
    assert len(read(tmp_path, text.encode(encoding))) == 1
    assert is_cassette(tmp_path / "sample.yaml")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("load", [read_cassette, MockServer], ids=["as a cassette", "as either"])
def test_a_file_in_another_encoding_is_named_with_the_cause(tmp_path, encoding, load):
    file = tmp_path / "sample.yaml"
    file.write_bytes("# café\ninteractions: []\n".encode(encoding))
    with pytest.raises(ValueError, match=r"sample\.yaml.*1: not UTF-8 text\. Save the file as UTF-8"):
        load(file)


def test_httpmock_keeps_a_document_for_each_exchange(tmp_path):
    listing = {"method": "GET", "path": "/v1/files", "query_param": [{"name": "after", "value": "a b"}]}
    speech = {"method": "POST", "path": "/v1/audio/speech", "json_body": {"input": "Hi"}}
    sound = [{"name": "content-type", "value": "audio/mpeg"}]
    documents = [
        {
            "when": {"method": "POST", "path": "/v1/responses", "body": ASKED},
            "then": {"status": 429, "body": TOLD},
        },
        {"when": listing, "then": {"status": 200, "body": "{}"}},
        {"when": speech, "then": {"status": 200, "header": sound, "body_base64": "//4="}},
        {"when": speech, "then": {"status": 200, "header": sound, "body": "//8=", "body_encoding": "base64"}},
    ]
    assert [
        (each.url, each.request_body, each.status, each.body)
        for each in read(tmp_path, yaml.safe_dump_all(documents))
    ] == [
        ("/v1/responses", ASKED.encode(), 429, TOLD.encode()),
        ("/v1/files?after=a+b", b"", 200, b"{}"),
        ("/v1/audio/speech", b'{"input":"Hi"}', 200, b"\xff\xfe"),
        ("/v1/audio/speech", b'{"input":"Hi"}', 200, b"\xff\xff"),
    ]
    assert is_cassette(tmp_path / "sample.yaml")
    assert len(read(tmp_path, yaml.safe_dump(documents[0]))) == 1


def test_a_tree_keeps_dates_and_numeric_keys_as_json_had_them(tmp_path):
    text = """interactions:
- request: {method: POST, uri: /v1/chat/completions, parsed_body: {logit_bias: {50256: -100}, n: 1}}
  response: {status: {code: 200}, parsed_body: {day: 2025-01-31, sure: true, none: null, p: 1.0e-05}}
"""
    [found] = read(tmp_path, text)
    assert json.loads(found.request_body) == {"logit_bias": {"50256": -100}, "n": 1}
    assert json.loads(found.body) == {"day": "2025-01-31", "sure": True, "none": None, "p": 1e-05}


def test_times_and_merges_read_as_in_a_script_and_the_rest_as_vcrpy_wrote_it(tmp_path):
    shared = "{base: &b {at: 12:30}, copy: {<<: *b, n: 1}, '<<': kept}"
    dumped = {"text": ["1e3", "-.5", "12:30", "no", "<<"], "<<": {"a": 1e300}, "n": 10**120}
    for text, meaning in [(shared, parse_yaml(shared)), (yaml.safe_dump(dumped), dumped)]:
        request = "{method: POST, uri: /x}\n  response:\n    status: 200\n    parsed_body:\n"
        [found] = read(tmp_path, f"interactions:\n- request: {request}{textwrap.indent(text, ' ' * 6)}")
        assert json.loads(found.body) == meaning
    assert parse_yaml(shared)["copy"] == {"at": "12:30", "n": 1}


def test_foreign_tags_are_data_and_never_run(tmp_path):
    text = f"""interactions:
- request: !!python/object:vcr.request.Request
    method: POST
    uri: /v1/chat/completions
    body: !!python/object/new:_io.BytesIO {{state: !!python/tuple [!!binary e30=, 0, null]}}
    extra: !!python/object/apply:os.mkdir [{json.dumps(str(tmp_path / "made"))}]
  response:
    status: {{code: 200}}
    headers:
      ? !!python/object/apply:multidict._multidict.istr [X-Request-Id]
      : [req_1]
    body: {{string: !binary aGk=}}
"""
    [found] = read(tmp_path, text)
    assert (found.request_body, found.headers, found.body) == (b"{}", (("x-request-id", "req_1"),), b"hi")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("body", "content_type"),
    [(TOLD, "application/json"), ("data: {}\n\n", "text/event-stream; charset=utf-8")],
)
def test_a_scrubbed_content_type_is_restored(tmp_path, body, content_type):
    path = cassette(tmp_path, entry("", body, headers={"Content-Type": ["<FILTERED>"]}))
    assert read_cassette(path)[0].content_type == content_type


def test_a_downloaded_archive_stays_compressed(tmp_path):
    archive = gzip.compress(b"rows")
    path = cassette(tmp_path, entry("", archive, headers={"Content-Type": ["application/gzip"]}))
    assert read_cassette(path)[0].body == archive


def test_a_browsers_blocked_request_is_no_interaction(tmp_path):
    assert read(tmp_path, json.dumps(har({}, status=0))) == []


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
BROKEN = {
    "the file is empty": " \n",
    "not a cassette in a known format": "rules: []",
    "line 2: not valid YAML: a tab": "interactions:\n\t- 1",
    "not valid JSON": '{"log": ',
    "not UTF-8 text": b"interactions: caf\xe9 x",
    "Git LFS pointer": "version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
    "broken gzip data": gzip.compress(b"interactions: []")[:-9],
    "interaction 1: broken br data": yaml.safe_dump(stored(BROTLI[:-3], "br")),
    "broken zstd data": yaml.safe_dump(stored(b"\x28\xb5\x2f\xfd...", "zstd")),
    "interaction 2: `response` is missing": yaml.safe_dump(
        {"interactions": [said("a", "b"), {"request": {}}]}
    ),
    "`interactions` is not a list": "interactions: 3",
    "not between 200 and 599": yaml.safe_dump(vcr({"status": {"code": 7}})),
    "'POST.' is not an HTTP method": yaml.safe_dump({"interactions": [entry("", "", method="POST.")]}),
    "not valid base64": json.dumps(har({"text": "not base64!", "encoding": "base64"})),
    "`content.text` is missing": json.dumps(har({"size": 120, "mimeType": "application/json"})),
    "in no known form; its keys are ['pickled']": yaml.safe_dump(vcr({**STATUS, "body": {"pickled": "x"}})),
    "the reply's `body` is missing": yaml.safe_dump(vcr({**STATUS, "payload": TOLD})),
    "a list, but not of a stream's chunks": yaml.safe_dump(vcr({**STATUS, "body": {"parsed_body": [1]}})),
    "not in hexadecimal": json.dumps(nock(["xyz"], "Content-Encoding", "gzip")),
    "1 requests but 0 responses": "requests: [{}]\nresponses: []",
    "VCR.py cassette version 2 is newer": yaml.safe_dump(LAYOUTS["current"] | {"version": 2}),
    "chat_mock version 2 is newer": yaml.safe_dump({"interactions": [entry("", "", version=2)]}),
    "chat_mock: Expected": yaml.safe_dump({"interactions": [entry("", "", arrivals_ms=[float("nan")])]}),
    "line 2: duplicate key 'interactions'": "interactions: []\ninteractions: []",
    "a second YAML document": "interactions: []\n---\ninteractions: []",
    "line 1: nested past the limit of 200": "a: " + "[" * 250 + "]" * 250,
    "nested past the limit": "[" * 100_000,
    "aliases expand past the limit": ALIASES,
    "no anchor &a ends above": "a: &a [*a]",
    "istr has no content": "a: !!python/object/new:multidict.istr []",
    "a key must be plain text": "? [a]\n: b",
}


@pytest.mark.parametrize(("cause", "content"), BROKEN.items(), ids=BROKEN)
def test_a_broken_file_is_named_with_its_cause(tmp_path, cause, content):
    with pytest.raises(CassetteError) as raised:
        read(tmp_path, content)
    assert str(raised.value).startswith(str(tmp_path / "sample.yaml"))
    assert cause in str(raised.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CassetteError, match=r"absent\.yaml: No such file"):
        read_cassette(tmp_path / "absent.yaml")


@pytest.mark.parametrize(
    ("compress", "encoding"), [(gzip.compress, "gzip"), (brotli.compress, "br"), (zstd.compress, "zstd")]
)
def test_all_bodies_of_a_file_share_one_decompression_budget(compress, encoding):
    inflater, body = Inflater(budget=5_000_000), compress(bytes(3_000_000))
    assert inflater.inflate(body, encoding) == bytes(3_000_000)
    with pytest.raises(Malformed, match="limit"):
        inflater.inflate(body, encoding)


def test_a_folder_is_read_in_name_order_and_each_file_once(tmp_path):
    last = cassette(tmp_path, said("2", "2"), name="z/b.yml")
    cassette(tmp_path, said("1", "1"), name="a.yaml")
    cassette(tmp_path, said("hidden", "hidden"), name=".git/c.yaml")
    (tmp_path / "index.json").write_text("{}")
    (tmp_path / "README.md").write_text("# Cassettes")
    library = read_library([tmp_path, last])
    assert [found.label for found in library.interactions] == ["a.yaml #1", "b.yml #1"]
    assert library.skipped == [tmp_path / "index.json"]


def test_a_folder_with_a_broken_cassette_or_none_is_refused(tmp_path):
    with pytest.raises(CassetteError, match="holds no recorded interactions"):
        read_library([tmp_path])
    cassette(tmp_path, said("1", "1"))
    (tmp_path / "cut.yaml").write_text("interactions:\n- request: {")
    with pytest.raises(CassetteError, match=r"cut\.yaml: line"):
        read_library([tmp_path])


def test_a_cassette_is_told_from_a_script(tmp_path):
    script = tmp_path / "script.json"
    script.write_text(json.dumps({"version": 1, "replies": [{"json": {"log": 1, "interactions": 2}}]}))
    assert not is_cassette(script)
    script.write_text('replies:\n- json: {"request": 1}\n')
    assert not is_cassette(script)
    assert is_cassette(cassette(tmp_path, said("1", "1")))
    assert is_cassette(tmp_path)
    script.write_bytes(b"version: 1\rinteractions: []\r")
    assert is_cassette(script)
    script.write_text(json.dumps([{**nock(TOLD)[0], "body": {"model": "m"}}], sort_keys=True))
    assert is_cassette(script)


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_events_are_cut_at_blank_lines_only(end):
    events = [b"event: a" + end + b"data: 1" + end * 2, b": note" + end * 2, b"data: cut"]
    assert split_events(b"".join(events)) == events
