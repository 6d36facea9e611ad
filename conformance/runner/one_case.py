"""Run one case: mount its script, let the adapter act, judge."""

import time
from typing import Any

import msgspec

from conformance.corpus import Case
from conformance.judging import Verdict, judge
from conformance.protocol.wire import Greeting, Job
from conformance.results import CaseResult, Exchange, Status
from conformance.runner.adapter import API_KEY, Adapter
from conformance.runner.process import AdapterFault
from mockserver import Entry, MockServer

MODEL = "gpt-4o-mini"


def job_for(case: Case, base_url: str, number: int) -> Job:
    """All that an adapter learns of a case: never its id, script or expectations."""
    return Job(
        job=number,
        base_url=base_url,
        api_key=API_KEY,
        model=MODEL,
        agents=case.agents,
        assistant=case.assistant,
        steps=case.steps,
    )


def result_for(case: Case, status: Status, **details: Any) -> CaseResult:
    return CaseResult(
        id=case.id,
        title=case.title,
        status=status,
        level=case.level,
        requirements=case.requirements,
        sources=case.sources,
        **details,
    )


def unsupported(case: Case, greeting: Greeting) -> CaseResult | None:
    lacking = [feature for feature in case.features if feature not in greeting.features]
    if not lacking:
        return None
    hints = dict.fromkeys(greeting.missing[feature] for feature in lacking if feature in greeting.missing)
    return result_for(case, "unsupported", reason=": ".join([f"needs {', '.join(lacking)}", *hints]))


def run_case(case: Case, number: int, adapter: Adapter, mock: MockServer) -> CaseResult:
    started = time.perf_counter()
    with mock.mount(case.script) as mount:
        try:
            observations = adapter.perform(job_for(case, mount.base_url, number))
        except AdapterFault as fault:
            result = result_for(case, "error", reason=str(fault), stderr=fault.stderr)
        else:
            result = _judged(case, judge(case, observations, mount.requests))
            if result.status == "fail":
                result.observations = msgspec.to_builtins(observations)
        if result.status != "pass":
            result.exchanges = [_exchange(entry) for entry in mount.requests]
    result.seconds = round(time.perf_counter() - started, 4)
    return result


def _judged(case: Case, verdict: Verdict) -> CaseResult:
    if verdict.passed:
        return result_for(case, "pass", outcome=verdict.outcome)
    return result_for(
        case,
        "fail",
        manner="loud" if verdict.loud else "silent",
        mismatches=verdict.mismatches,
        acceptable=list(case.any_of),
        outcome=verdict.outcome,
    )


def _exchange(entry: Entry) -> Exchange:
    return Exchange(
        method=entry.method,
        path=entry.path,
        headers=dict(entry.headers),
        body=entry.body,
        status=entry.status,
        response_text=entry.response_text,
    )
