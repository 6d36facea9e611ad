"""Each portable requirement has a case that passes the reference and catches it with a bug put in."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

import httpx2
import pytest

from conformance.adapters.kit import Answer, Setup, Usage, perform_with
from conformance.adapters.reference.assistant import build
from conformance.corpus import load_corpus
from conformance.judging import judge
from conformance.runner import job_for
from mockserver import MockServer


def same(value):
    return value


@dataclass(frozen=True)
class Bug:
    """What a faulty client does to the request's text, the response's text, the answer or an error."""

    request: Callable = same
    response: Callable = same
    answer: Callable = same
    on_error: Answer | None = None
    retries: bool = True


def sub(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text)


def messages(change):
    return lambda text: json.dumps((body := json.loads(text)) | {"messages": change(body["messages"])})


def without(key):
    return lambda text: json.dumps({name: value for name, value in json.loads(text).items() if name != key})


def sets(**fields):
    def change(answer):
        for name, value in fields.items():
            setattr(answer, name, value)
        return answer

    return change


HIDES_ERRORS = Bug(on_error=Answer(text="", finish_reason="stop"))
BUGS = {
    "P-SSE-1": Bug(response=sub("🌦", "\ufffd")),
    "P-SSE-2": Bug(response=sub(r"data:(?=\{)", ": ")),
    "P-TEXT-1": Bug(response=sub(r'"content":"(\\n| )+"', '"content":""')),
    "P-TEXT-2": Bug(response=sub(r'(?s)\{[^\n]*"choices":\[\].*', "[DONE]\n\n")),
    "P-JOIN-1": Bug(response=sub(r'"index":1,"function"', '"index":0,"function"')),
    "P-JOIN-2": Bug(response=sub('"call_B"', '"call_A"')),
    "P-JOIN-3": Bug(request=sub("call_A", "call_Acall_A")),
    "P-JOIN-4": Bug(request=sub(r'"arguments":"\{\}"', '"arguments":""')),
    "P-JOIN-5": Bug(request=messages(lambda sent: sent[:-1] if sent[-1]["role"] == "tool" else sent)),
    "P-END-1": Bug(answer=sets(finish_reason="length")),
    "P-END-2": Bug(answer=sets(finish_reason="stop")),
    "P-END-3": HIDES_ERRORS,
    "P-END-4": Bug(response=sub('"tool_calls":', '"ignored":')),
    "P-END-5": Bug(response=sub(r"data: \[DONE\]", "")),
    "P-END-6": HIDES_ERRORS,
    "P-FIN-1": Bug(response=sub(r'"arguments":",[^}]*\}"', '"arguments":""')),
    "P-FIN-2": Bug(response=sub(r'(?s)("finish_reason":"[^\n]*\n\n).*', r"\1data: [DONE]\n\n")),
    "P-HOST-3": Bug(
        response=lambda text: json.dumps((body := json.loads(text)) | {"choices": body["choices"][:1]})
    ),
    "P-CHOICE-1": Bug(response=sub('"index":1,"delta"', '"index":0,"delta"')),
    "P-CHOICE-2": HIDES_ERRORS,
    "P-USE-1": Bug(answer=sets(usage=None)),
    "P-USE-2": Bug(answer=sets(usage=Usage(prompt_tokens=33, completion_tokens=17))),
    "P-LOOP-1": Bug(request=messages(lambda sent: [m for m in sent if m.get("tool_call_id") != "call_B"])),
    "P-LOOP-2": Bug(request=sub("Let me look.", "")),
    "P-LOOP-3": Bug(request=sub('"content":"0"', '"content":""')),
    "P-LOOP-4": HIDES_ERRORS,
    "P-ARG-1": Bug(response=sub(r'\\"days\\": ?0,', "")),
    "P-ARG-2": Bug(response=sub('Par"', r'Par\\"}"')),
    "P-ARG-3": Bug(response=sub(r"3\.9", "3")),
    "P-REQ-1": Bug(request=messages(lambda sent: sent[::-1])),
    "P-REQ-2": Bug(request=without("seed")),
    "P-REQ-3": Bug(request=sub("Get the weather in a city.", "")),
    "P-REQ-4": Bug(request=sub(r"^\{", '{"tool_choice":"auto",')),
    "P-HIST-1": Bug(request=messages(lambda sent: [m for m in sent if m["role"] != "assistant"])),
    "P-HIST-2": Bug(request=messages(lambda sent: sent[-3:])),
    "P-NAME-1": Bug(request=messages(lambda sent: [*sent[:-1], sent[-1] | {"name": "Bob Smith"}])),
    "P-IMG-1": Bug(request=sub(r"\?size=[^\"]*", "")),
    "P-OUT-1": Bug(request=without("response_format")),
    "P-OUT-2": Bug(answer=sets(output={"city": "Oslo"})),
    "P-HOST-1": Bug(response=sub(": OPENROUTER", "data: OPENROUTER")),
    "P-HOST-2": Bug(response=sub('"reasoning_content"', '"content"')),
    "P-HTTP-1": HIDES_ERRORS,
    "P-HTTP-2": Bug(retries=False),
    "P-CUT-1": HIDES_ERRORS,
    "P-CUT-2": HIDES_ERRORS,
}


def with_bug(bug, http):
    async def relay(request):
        sent = bug.request(request.content.decode())
        headers = {key: request.headers[key] for key in ("authorization", "content-type")}
        response = await http.post(request.url, content=sent, headers=headers)
        kept = {
            key: value for key, value in response.headers.items() if key in ("content-type", "retry-after-ms")
        }
        return httpx2.Response(response.status_code, content=bug.response(response.text), headers=kept)

    class BuggySetup(Setup):
        def http_client(self):
            return httpx2.AsyncClient(transport=httpx2.MockTransport(relay))

        def openai_client(self):
            client = super().openai_client()
            return client if bug.retries else client.with_options(max_retries=0)

    def build_buggy(setup):
        asker = build(BuggySetup(**vars(setup)))

        async def answer(ask):
            try:
                return bug.answer(await asker(ask))
            except Exception:
                if bug.on_error is None:
                    raise
                return bug.on_error

        return answer

    return build_buggy


@pytest.fixture(scope="module")
def corpus():
    return load_corpus()


@pytest.fixture(scope="module")
def mock():
    with MockServer() as server:
        yield server


def test_every_requirement_has_a_bug(corpus):
    assert set(BUGS) == {key for key in corpus.requirements if key.startswith("P-")}


@pytest.mark.parametrize("requirement", BUGS)
async def test_a_case_catches_the_bug(requirement, corpus, mock):
    async def passes(case, bug):
        with mock.mount(case.script) as mount:
            observations = await perform_with(with_bug(bug, http), job_for(case, mount.base_url, 1))
            return judge(case, observations, mount.requests).passed

    async with httpx2.AsyncClient(verify=False, trust_env=False) as http:
        for case in (case for case in corpus.cases if requirement in case.requirements):
            if not await passes(case, BUGS[requirement]) and await passes(case, Bug()):
                return
    pytest.fail(f"no case for {requirement} tells the bug from the reference")
