"""Send cases through a gateway. A case's requests are those that the reference makes with no gateway."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import Any

from conformance.adapters.registry import ADAPTERS
from conformance.corpus import Case
from conformance.errors import NothingMeasured
from conformance.gateway.changes import Changes, changes
from conformance.gateway.process import Gateway, serving
from conformance.gateway.reading import read
from conformance.gateway.secrets import redacted
from conformance.gateway.traffic import NoReply, Side, Upstream
from conformance.protocol.assistant import Ask, Options
from conformance.results import CaseResult, Exchange
from conformance.runner import DEFAULT_TIMEOUT, AdapterCommand, job_for
from conformance.runner.adapter import Adapter
from conformance.runner.one_case import result_for
from mockserver import MockServer, load_script
from mockserver.redaction import redact
from mockserver.responders.scripted import ScriptResponder

Send = Callable[[Any, ScriptResponder], tuple[Side, list[Side]]]

_GREETING = {"messages": [{"role": "user", "content": "Hi"}]}
_SHOWN_BYTES = 500
# Options that the reference has no setting for, added to the first request of a case that they suit.
_MORE_OPTIONS: dict[str, dict[str, Any]] = {
    "portable/requests/sampling": {
        "frequency_penalty": 0.5,
        "presence_penalty": 0.25,
        "logit_bias": {"1734": -100},
        "logprobs": True,
    },
    "portable/loop/one-call": {"tool_choice": "required", "parallel_tool_calls": False},
}


def run_through(
    gateway: Gateway,
    cases: Sequence[Case],
    *,
    jobs: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    on_result: Callable[[CaseResult], None] = lambda result: None,
) -> list[CaseResult]:
    """Results come in the order of `cases`. Raises NothingMeasured if no request gets through."""
    upstream, results = Upstream(), []
    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor(jobs))  # its threads are awaited last, on Ctrl-C too
        mock = stack.enter_context(_listening(upstream, gateway.upstream_port))
        gateway = stack.enter_context(serving(gateway, mock.base_url))
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)

        def send(request: Any, script: ScriptResponder) -> tuple[Side, list[Side]]:
            return upstream.send(request, script, gateway, timeout)

        _check_the_way(send, gateway, mock.base_url, stream=False)
        requests = direct_requests(cases, mock, timeout)
        if any(request.get("stream") for each in requests.values() for request in each):
            _check_the_way(send, gateway, mock.base_url, stream=True)
        for result in pool.map(lambda case: run_case(case, requests[case.id], send), cases):
            results.append(redacted(result, gateway.secrets))
            on_result(results[-1])
    return results


def _listening(upstream: Upstream, port: int) -> MockServer:
    mock = MockServer(upstream, port)
    try:
        mock.start()
    except OSError as error:
        raise NothingMeasured(f"the mock cannot listen on port {port}: {error.strerror}") from error
    return mock


def _check_the_way(send: Send, gateway: Gateway, upstream_url: str, *, stream: bool) -> None:
    """A gateway that is set up wrongly, or cannot stream, would otherwise fail case after case."""
    request = {**_GREETING, "stream": True} if stream else _GREETING
    try:
        client, attempts = send(request, ScriptResponder(load_script({"rules": [{"reply": "Hello"}]})))
    except NoReply as error:
        raise NothingMeasured(str(error)) from error
    if not attempts or client.status != 200 or read(client).failure:
        problem = "failed" if attempts else f"did not reach the mock at {upstream_url}"
        said = redact(client.body, *gateway.secrets)[:_SHOWN_BYTES].decode(errors="replace")
        kind = "stream" if stream else "request"
        advice = (
            "A plain request works: to judge only those, choose cases with --case"
            if stream
            else "Check the gateway's upstream, --url, --key and --model"
        )
        raise NothingMeasured(
            f"an ordinary {kind} {problem}. {advice}.\n"
            f"The gateway answered {client.status or 'nothing'}: {said}"
        )


def direct_requests(cases: Sequence[Case], mock: MockServer, timeout: float) -> dict[str, list[Any]]:
    reference = ADAPTERS["reference"]
    command = AdapterCommand(reference.command(), reference.environment)
    requests: dict[str, list[Any]] = {case.id: [] for case in cases}
    with closing(Adapter(command, max(timeout, DEFAULT_TIMEOUT))) as client:
        for number, case in enumerate(cases, 1):
            if case.api == "chat" and all(isinstance(step, Ask) for step in case.steps):
                with mock.mount(case.script) as mount:
                    client.perform(job_for(case, mount.base_url, number))
                requests[case.id] = [_as_asked(entry.body, case) for entry in mount.requests]
                for first in requests[case.id][:1]:
                    first.update(_MORE_OPTIONS.get(case.id, {}))
    return requests


def _as_asked(request: dict[str, Any], case: Case) -> dict[str, Any]:
    """Without the reference's own defaults, which would hide a gateway's."""
    options = (case.assistant and case.assistant.options) or Options()
    asked = {"temperature": options.temperature, "max_completion_tokens": options.max_tokens}
    return {key: value for key, value in request.items() if asked.get(key, value) is not None}


def run_case(case: Case, requests: list[Any], send: Send) -> CaseResult:
    if case.api != "chat":
        return result_for(case, "unsupported", reason="gateways are judged on Chat Completions only")
    if not requests:
        return result_for(case, "unsupported", reason="has no request to send through a gateway")
    started, script = time.perf_counter(), ScriptResponder(load_script(case.script))
    result, exchanges = result_for(case, "pass"), []
    try:
        for index, request in enumerate(requests):
            client, attempts = send(request, script)
            exchanges += [*(_exchange("upstream", side) for side in attempts), _exchange("gateway", client)]
            if found := changes(client, attempts, index):
                result = _failure(case, found, exchanges)
            if found or len(attempts) != 1:  # retries use up replies that later requests were to get
                break
    except NoReply as error:
        result = result_for(case, "error", reason=str(error), exchanges=exchanges)
    result.requirements = []  # they are a client's duties
    result.seconds = round(time.perf_counter() - started, 4)
    return result


def _failure(case: Case, found: Changes, exchanges: list[Exchange]) -> CaseResult:
    manner = "loud" if found.loud else "silent"
    return result_for(case, "fail", manner=manner, mismatches=found.mismatches, exchanges=exchanges)


def _exchange(name: str, side: Side) -> Exchange:
    return Exchange(
        method="POST",
        path=f"({name}) /chat/completions",
        headers={},
        body=side.request,
        status=side.status or None,
        response_text=side.body.decode(errors="replace"),
        response_headers=side.headers,
        ending="disconnect" if side.severed else "complete",
    )
