"""Third-party cassettes replay over HTTP. What to expect is read here with no code of the mock's."""

import gzip
import json
from urllib.parse import urlsplit

import pytest
import yaml

from mockserver.cassettes import Replay, is_cassette
from tests.cassettes.helpers import send
from tests.support import evidence_folder

FOLDER = evidence_folder()
INDEX = json.loads((FOLDER / "recordings/index.json").read_bytes()) if FOLDER else []


class Loader(yaml.CSafeLoader):
    pass


Loader.add_constructor("!binary", Loader.construct_yaml_binary)
Loader.add_multi_constructor("tag:yaml.org,2002:python/", lambda loader, tag, node: node.value[0].value)


def body_of(message):
    """Bytes, or a dict where the recorder kept only a tree."""
    body = message.get("parsed_body") or message.get("content") or message.get("body") or ""
    body = body["string"] if isinstance(body, dict) and "string" in body else body
    body = body.encode() if isinstance(body, str) else body
    return gzip.decompress(body) if isinstance(body, bytes) and body.startswith(b"\x1f\x8b") else body


def recorded(path):
    """Method, URL, request body, status and reply body of each interaction."""
    tree = yaml.load(path.read_bytes(), Loader) if ".y" in path.suffix else json.loads(path.read_bytes())
    for each in tree.get("Entries", ()):
        reply = each["ResponseBody"]
        reply = "".join(reply).encode() if isinstance(reply, list) else reply
        yield each["RequestMethod"], each["RequestUri"], each["RequestBody"], each["StatusCode"], reply
    for each in tree.get("log", {}).get("entries", ()):
        asked, told = each["request"], each["response"]
        bodies = asked["postData"]["text"].encode(), told["content"]["text"].encode()
        yield asked["method"], asked["url"], bodies[0], told["status"], bodies[1]
    for each in (
        [tree] if "request" in tree else tree.get("interactions") or tree.get("http_interactions", ())
    ):
        asked, told = each["request"], each["response"]
        status = told.get("status_code") or told["status"]["code"]
        yield asked["method"].upper(), asked.get("uri") or asked["url"], body_of(asked), status, body_of(told)


@pytest.mark.parametrize("own_path", [True, False], ids=["as recorded", "under /v1"])
@pytest.mark.parametrize("listed", INDEX, ids=lambda listed: listed["file"][-60:])
def test_every_interaction_replays_to_its_recorded_body(server, evidence, listed, own_path):
    path = evidence / "recordings" / listed["file"]
    expected = list(recorded(path))
    assert len(expected) >= listed["interactions"]
    assert is_cassette(path)
    with server.mount(Replay(path, repeat=False)) as mock:
        for method, url, request, status, body in expected:
            target = "?".join(urlsplit(url)[2:4])
            target = target if own_path or "chat/completions" not in url else "/v1/chat/completions"
            response = send(mock, request, target, method)
            assert response.status_code == status
            assert (response.content if isinstance(body, bytes) else response.json()) == body
            assert not {"set-cookie", "openai-organization", "openai-project"} & set(response.headers)
        assert not mock.unused_replies
