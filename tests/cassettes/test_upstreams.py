"""Which host a request is recorded from, and with which key. The hosts are made up, behind a local proxy."""

import contextlib
import http.server
import json
import socket
import ssl
import subprocess
import threading
from urllib.parse import urlsplit

import pytest
import vcr

from mockserver.cassettes import Recorder, read_cassette
from mockserver.cassettes.recording.owned import responder_for_test
from mockserver.cassettes.recording.upstream import NotForwarded, Upstreams
from mockserver.core.exchange import URL_HEADER, Request
from mockserver.server.environment import variables_for
from tests.cassettes.helpers import answer, completion, question, send

OPENAI, MISTRAL = "https://api.openai.com/v1", "https://api.mistral.ai/v1"
AZURE, LOCAL = "https://acme.openai.azure.com", "http://localhost:11434/v1"
KEYS = {"OPENAI_API_KEY": "openai", "AZURE_OPENAI_API_KEY": "azure"}
BEARER, OWN, API_KEY = (
    ("authorization", "Bearer dummy"),
    ("authorization", "Bearer own"),
    ("api-key", "dummy"),
)


@pytest.mark.parametrize(
    ("upstream", "variables", "named", "header", "base", "key"),
    [
        (None, {}, None, BEARER, OPENAI, "openai"),
        (None, {}, OPENAI, BEARER, OPENAI, "openai"),
        (None, {}, OPENAI, OWN, OPENAI, "own"),
        (None, {}, MISTRAL, OWN, MISTRAL, "own"),
        (None, {}, MISTRAL, BEARER, MISTRAL, "dummy"),
        (None, {}, "https://api.openai.com.test/v1", BEARER, "https://api.openai.com.test/v1", "dummy"),
        (None, {"OPENAI_BASE_URL": MISTRAL}, None, BEARER, MISTRAL, "openai"),
        (None, {"OPENAI_BASE_URL": MISTRAL}, MISTRAL, BEARER, MISTRAL, "openai"),
        (None, {"OPENAI_BASE_URL": MISTRAL}, OPENAI, BEARER, OPENAI, "dummy"),
        (None, {}, AZURE, API_KEY, AZURE, "azure"),
        (None, {"AZURE_OPENAI_ENDPOINT": AZURE}, None, API_KEY, f"{AZURE}/v1", "azure"),
        (None, {"AZURE_OPENAI_ENDPOINT": AZURE}, None, BEARER, OPENAI, "openai"),
        (LOCAL, {}, None, BEARER, LOCAL, "openai"),
        (LOCAL, {}, OPENAI, OWN, LOCAL, "openai"),
        (LOCAL, {}, MISTRAL, OWN, MISTRAL, "own"),
        (LOCAL, {"AZURE_OPENAI_ENDPOINT": AZURE}, None, API_KEY, f"{AZURE}/v1", "azure"),
        (LOCAL, {}, None, API_KEY, LOCAL, "openai"),
        (AZURE, {}, None, API_KEY, f"{AZURE}/v1", "azure"),
        (MISTRAL, {}, MISTRAL, BEARER, MISTRAL, "openai"),
    ],
)
def test_a_key_goes_only_to_its_own_host(upstream, variables, named, header, base, key):
    headers = [header, *([(URL_HEADER, f"{named}/chat/completions")] if named else [])]
    request = Request("POST", "/v1/chat/completions", "", [(n.encode(), v.encode()) for n, v in headers], b"")
    chosen = Upstreams(upstream, (KEYS | variables).get, "dummy").destination(request)
    assert chosen.url == f"{base}/chat/completions"
    assert dict(chosen.headers)[header[0]].split()[-1] == key


@pytest.mark.parametrize(
    ("variable", "header", "url"),
    [
        ("AZURE_OPENAI_API_KEY", "api-key", f"{AZURE}/chat/completions"),
        ("AZURE_API_KEY", "api-key", f"{AZURE}/chat/completions"),
        ("AZURE_OPENAI_AD_TOKEN", "authorization", f"{AZURE}/chat/completions"),
        ("ANTHROPIC_AUTH_TOKEN", "authorization", "https://api.anthropic.com/v1/messages"),
    ],
)
def test_under_a_cassette_each_key_has_a_stand_in_that_only_its_own_host_gets_back(variable, header, url):
    real = KEYS | {"ANTHROPIC_API_KEY": "anthropic", variable: "wanted"}
    seen = variables_for("http://127.0.0.1:1", "dummy", real.get, may_record=True)[variable]
    assert seen.startswith("dummy")
    for named, key in [(url, "wanted"), (f"{MISTRAL}/chat/completions", seen)]:
        headers = [(header.encode(), seen.encode()), (URL_HEADER.encode(), named.encode())]
        request = Request("POST", urlsplit(named).path, "api-version=1", headers, b"")
        assert dict(Upstreams(None, real.get, "dummy").destination(request).headers)[header] == key


def test_a_recorder_with_one_upstream_forwards_to_no_other_host():
    request = Request("GET", "/v1/models", "", [(URL_HEADER.encode(), b"http://other.test/v1/models")], b"")
    with pytest.raises(NotForwarded, match="not this recorder's upstream"):
        Upstreams(LOCAL).destination(request)


class Proxy(http.server.BaseHTTPRequestHandler):
    """Answers for every host itself, with the host's name. Inside a tunnel it speaks TLS."""

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.server.heard.append(
            (self.path, self.headers["authorization"], self.headers["proxy-authorization"])
        )
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(completion(self.headers["host"]).encode())

    def do_CONNECT(self):
        self.server.heard.append(
            (self.path, self.headers["authorization"], self.headers["proxy-authorization"])
        )
        self.send_response(200)
        self.end_headers()
        with (
            contextlib.suppress(OSError),
            self.server.tls.wrap_socket(self.connection, server_side=True) as tls,
        ):
            Proxy(tls, self.client_address, self.server)

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as running:
        running.heard = []
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://ana:pw@127.0.0.1:{running.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


LOGIN = "Basic YW5hOnB3"


def test_one_test_records_two_hosts_and_replays_them_apart(server, proxy, tmp_path):
    def ask(mount, host):
        named = {URL_HEADER: f"http://{host}/v1/chat/completions", "authorization": f"Bearer for-{host[0]}"}
        return answer(send(mount, question("Who are you?"), headers=named))

    path = tmp_path / "chat.yaml"
    for mode, hosts in [
        ("once", ["a.test"]),
        ("update", ["b.test", "a.test"]),
        ("none", ["b.test", "a.test"]),
    ]:
        with server.mount(responder := responder_for_test(path, mode=mode, getenv={}.get)) as mount:
            assert [ask(mount, host) for host in hosts] == hosts
        assert mode == "none" or responder.settle(True) == []
    assert proxy.heard == [(f"http://{x}.test/v1/chat/completions", f"Bearer for-{x}", LOGIN) for x in "ab"]
    assert [urlsplit(each.url).netloc for each in read_cassette(path)] == ["a.test", "b.test"]


def test_https_goes_through_the_proxy_and_trusts_the_environments_certificates(
    server, proxy, tmp_path, monkeypatch
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = (
        "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=a.test -addext"
    )
    words = [*make.split(), "subjectAltName=DNS:a.test", "-keyout", key, "-out", certificate]
    subprocess.run(words, check=True, capture_output=True)
    proxy.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    proxy.tls.load_cert_chain(certificate, key)
    with server.mount(Recorder(tmp_path / "chat.yaml", "https://a.test/v1")) as mount:
        assert "CERTIFICATE_VERIFY_FAILED" in send(mount, question("Hi")).text
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert answer(send(mount, question("Hi"), headers={"authorization": "Bearer k"})) == "a.test"
    assert proxy.heard[1:] == [("a.test:443", None, LOGIN), ("/v1/chat/completions", "Bearer k", None)]


def test_a_tests_own_vcrpy_does_not_see_the_upstream(server, tmp_path):
    body = json.dumps(question("Hi")).encode()
    with (
        server.mount({"replies": ["Hello"]}) as upstream,
        server.mount(Recorder(tmp_path / "chat.yaml", upstream.base_url)) as mount,
        vcr.use_cassette(tmp_path / "theirs.yaml", record_mode="none"),
    ):
        url = urlsplit(mount.base_url)
        head = f"POST {url.path}/chat/completions HTTP/1.1\r\nhost: x\r\ncontent-length: {len(body)}\r\n\r\n"
        with socket.create_connection((url.hostname, url.port)) as connection:
            connection.sendall(head.encode() + body)
            assert connection.recv(12) == b"HTTP/1.1 200"


TWO_HOSTS = """
import openai, pytest

@pytest.mark.chat_mock(cassette=True)
def test_both():
    for host, key in [("a.test", "for-a"), ("b.test", "for-b")][::STEP]:
        with openai.OpenAI(base_url=f"http://{host}/v1", api_key=key, max_retries=0) as client:
            reply = client.chat.completions.create(model="m", messages=[dict(role="user", content="Hi")])
        assert reply.choices[0].message.content == host
"""


def test_the_fixture_records_from_the_hosts_that_the_app_names(pytester, proxy, monkeypatch):
    monkeypatch.delenv("CHAT_MOCK_UPSTREAM", raising=False)
    for mode, step in [("once", "1"), ("none", "-1")]:
        pytester.makepyfile(test_app=TWO_HOSTS.replace("STEP", step))
        quiet = ("-p", "no:hypothesispytest", "-p", "no:asyncio")
        pytester.runpytest(*quiet, f"--chat-record={mode}").assert_outcomes(passed=1)
    assert [key for _, key, _ in proxy.heard] == ["Bearer for-a", "Bearer for-b"]
