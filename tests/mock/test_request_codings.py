"""Requests that are compressed, and `HEAD`."""

import gzip
import json
import zlib

import cramjam
import pytest

from mockserver import limits
from tests.mock.helpers import MODEL, always

ASKED = {"model": MODEL, "input": "Hi"}
BODY = json.dumps(ASKED).encode()
CODED = {
    "gzip": gzip.compress(BODY),
    "deflate": zlib.compress(BODY),
    "zstd": bytes(cramjam.zstd.compress(BODY)),
    "br": bytes(cramjam.brotli.compress(BODY)),
}


def post(mock, coding, body):
    return mock.chat.http.post(mock.url, content=body, headers={"content-encoding": coding})


@pytest.mark.parametrize("coding", CODED)
def test_a_compressed_body_is_answered_and_journalled_as_json(responses, coding):
    mock = responses(always("Hello"))

    assert post(mock, coding, CODED[coding]).status_code == 200
    assert mock.chat.mount.requests[0].body == ASKED


@pytest.mark.parametrize(
    ("coding", "body", "status", "said"),
    [
        ("compress", BODY, 415, "'compress'"),
        ("gzip", CODED["gzip"][:-12], 400, "broken gzip"),
        ("gzip", gzip.compress(bytes(5000)), 413, "limit"),
    ],
    ids=["unknown", "cut", "large"],
)
def test_a_body_that_cannot_be_decompressed_is_refused(responses, monkeypatch, coding, body, status, said):
    monkeypatch.setattr(limits, "BODY_BYTES", 1000)
    reply = post(responses(always("Hello")), coding, body)

    assert reply.status_code == status
    assert said in reply.json()["error"]["message"]


def test_head_is_answered_as_get_is_but_with_no_body(mount):
    caller = mount(always("Hello"))
    reply = caller.http.head(caller.mount.base_url + "/models")

    assert (reply.status_code, reply.content, caller.mount.problems) == (200, b"", [])
