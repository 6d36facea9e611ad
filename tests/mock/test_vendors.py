"""A second vendor needs only its own code and a row in the table. This one is made up, and tiny."""

import json

import pytest

from mockserver import Request, apis, load_script
from mockserver.apis.api import Api, Encoder
from mockserver.apis.vendor import Route, Vendor
from mockserver.core import templates
from mockserver.core.draft import DraftCall
from mockserver.core.events import Encoded, Event
from mockserver.core.exchange import URL_HEADER, Answer
from mockserver.core.prompt import Options, Prompt
from mockserver.core.refusals import Refusal
from mockserver.core.transcript import Turn
from mockserver.responders.scripted import ScriptResponder
from tests.mock.helpers import TIME, WEATHER, always, body


def own_models(request, context):
    return Answer(200, [], [(0, json.dumps({"dialect": context.policy.dialect}).encode())])


class GreetEncoder(Encoder):
    malformed_event = Event("data: {\n\n")

    def __init__(self, stream):
        self.stream = stream

    def encode(self, draft):
        blocks = [
            {"id": part.id} if isinstance(part, DraftCall) else part.pieces for part in draft.choices[0].parts
        ]
        if self.stream:
            return Encoded(events=list(map(Event, blocks)), closing=Event(["end"]), fresh_ids=draft.fresh_ids)
        return Encoded(json.dumps({"id": templates.ID, "blocks": blocks}).encode(), fresh_ids=draft.fresh_ids)

    def exact(self, reply):
        return None

    def headers(self, streamed, error):
        return {"acme-streamed": streamed}

    def error_body(self, error):
        return json.dumps({"oops": error.status}).encode()

    def error_events(self, error, fault, before):
        return [Event({"oops": error.status})]


class Greet(Api):
    name = "greet"
    transcript = decode = None

    def parse(self, request, context):
        options = Options(api=self.name, model="any", stream=bool(request.body and request["stream"]))
        return Prompt(request, [Turn(role="user", text="hi")], options, 1)

    def encoder(self, options, dialect, shape):
        return GreetEncoder(options.stream)

    def answer(self, template, prompt, context, source):
        calls = [b"use_%d" % number for number in range(template.fresh_ids)]
        return template.fill([], template.values(b"greeting_1", b"0", prompt.tokens, [], calls), source)


class Acme(Vendor):
    name = "acme"
    routes = (
        Route("GET .*/models", own_models),
        Route("POST .*/greet", own_models),
        Route("POST /say", Greet()),
    )
    routes_in_words = "POST .../greet"
    own_headers = ("acme-version",)
    hosts = {r"api\.acme\.test": "acme"}
    base_path = ""
    base_url_variables = ("ACME_URL",)
    key_variables = ("ACME_KEY",)
    dialects = ("acme",)
    checks = ("api_key",)

    def checks_off(self, dialect, host):
        return frozenset()

    def key_refusal(self, request, policy):
        return (
            None
            if request.headers.get("acme-key") == policy.api_key
            else Refusal("api_key", "No", status=401)
        )

    def refused(self, refusal, context):
        return Answer(
            refusal.status, [], [(0, self.envelope(refusal.status, refusal.check, refusal.message))]
        )

    def envelope(self, status, code, message):
        return json.dumps({"oops": code, "why": message}).encode()


Acme.__abstractmethods__ = frozenset()  # The rest are for recording and sweeping.


@pytest.fixture
def acme(monkeypatch):
    monkeypatch.setattr(apis, "VENDORS", (*apis.VENDORS, Acme()))
    apis._candidates.cache_clear()
    yield
    apis._candidates.cache_clear()


def ask(script, line, headers=None, payload=None):
    raw_headers = [(name.encode(), value.encode()) for name, value in (headers or {}).items()]
    request = Request(*line.split(), "", raw_headers, json.dumps(payload).encode())
    responder = script if isinstance(script, ScriptResponder) else ScriptResponder(load_script(script))
    answer = responder.respond(request)
    return answer.status, json.loads(b"".join(data for _, data in answer.pieces))


def test_the_same_script_serves_it(acme):
    reply = {"reasoning": "Hm", "pieces": ["Hel", "lo"], "tool_calls": [WEATHER, TIME], "dialect": "gemini"}
    responder = ScriptResponder(
        load_script({"rules": [{"when": {"user": "hi"}, "replies": [reply, {"error": 529}]}]})
    )
    blocks = [["Hm"], ["Hel", "lo"], {"id": "use_0"}, {"id": "use_1"}]
    assert ask(responder, "POST /say") == (200, {"id": "greeting_1", "blocks": blocks})
    assert ask(responder, "POST /say") == (529, {"oops": 529})
    assert ask(responder, "POST /say")[1]["oops"] == "mock_no_match"


def test_the_same_faults_cut_its_streams(acme):
    script = load_script(always({"pieces": ["Hel", "lo"], "fault": {"error_after": "half_text"}}))
    answer = ScriptResponder(script).respond(Request("POST", "/say", "", [], b'{"stream": true}'))
    assert answer.headers == [(b"acme-streamed", b"True")]
    assert answer.pieces == [(0, b'data: ["Hel"]\n\ndata: {"oops":500}\n\n')]


def test_headers_tell_vendors_apart_on_a_shared_path(acme):
    assert ask({}, "GET /v1/models")[1]["object"] == "list"
    assert ask({}, "GET /v1/models", {"acme-version": "1"}) == (200, {"dialect": "acme"})


def test_another_vendors_host_and_dialect_do_not_apply(acme):
    assert ask({"host": "mistral", "dialect": "azure"}, "POST /greet") == (200, {"dialect": "acme"})


def test_each_vendor_checks_its_own_key(acme):
    script = {"api_key": "right"}
    assert ask(script, "POST /greet", {"acme-key": "right"})[0] == 200
    assert ask(script, "POST /greet", {"authorization": "Bearer right"}) == (
        401,
        {"oops": "api_key", "why": "No"},
    )


def test_the_mocks_own_errors_take_the_form_of_the_vendor_that_was_asked(acme):
    status, error = ask({}, "POST /v1/files", {"acme-version": "1"})
    assert (status, error["oops"]) == (404, "mock_unknown_endpoint") and "POST .../greet" in error["why"]
    assert ask({}, "POST /v1/files")[1]["error"]["code"] == "mock_unknown_endpoint"


def test_each_vendor_has_its_own_base_url(acme):
    variables = apis.environment("http://127.0.0.1:1/_m/a", "key")
    assert variables["ACME_URL"] + "/v1" == variables["OPENAI_BASE_URL"] == "http://127.0.0.1:1/_m/a/v1"


@pytest.mark.parametrize(
    ("host", "dialect"),
    [
        ("api.openai.com", "openai"),
        ("EU.api.openai.com:443", "openai"),
        ("mine.openai.azure.com", "azure"),
        ("api.mistral.ai.", "mistral"),
        ("localhost:11434", "ollama"),
        ("api.mistral.ai.example.com", None),
        ("notopenrouter.ai", None),
        ("localhost:8000", None),
    ],
)
def test_a_host_name_gives_its_dialect(host, dialect):
    assert apis.dialect_at(host) == dialect
    assert bool(apis.vendor_at(host)) == (dialect not in (None, "ollama"))


def status_at(script, host):
    """Only Mistral refuses this request."""
    url = {URL_HEADER: f"https://{host}/v1/chat/completions"}
    return ask(script, "POST /v1/chat/completions", url, body(max_completion_tokens=50))


def test_the_url_gives_the_host_of_each_request():
    responder = ScriptResponder(load_script(always("Hello")))
    hosts = ("api.openai.com", "api.mistral.ai", "mine.openai.azure.com", "example.com")
    replies = [status_at(responder, host) for host in hosts]
    assert [status for status, _ in replies] == [200, 422, 200, 200]
    assert ["prompt_filter_results" in reply for _, reply in replies] == [False, False, True, False]


@pytest.mark.parametrize("key", ["host", "dialect"])
def test_the_script_wins_over_the_url(key):
    assert status_at(always("Hello", **{key: "groq"}), "api.mistral.ai")[0] == 200
