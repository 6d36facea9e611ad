"""Judge one case from the adapter's observations and the mock's journal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import UNSET

from conformance.judging.patterns import Mismatch, differences
from conformance.judging.view import Json, request_view, step_view
from conformance.protocol.assistant import Ask
from conformance.protocol.steps import Generate, GroupChat, NextSpeaker, Send
from conformance.protocol.wire import Observation, Step

if TYPE_CHECKING:
    from conformance.corpus.case import Case
    from mockserver import Entry

_OUTCOME_KEYS = {
    Generate: "reply",
    Send: "reply",
    NextSpeaker: "next_speaker",
    GroupChat: "added",
    Ask: "answer",
}


@dataclass(frozen=True)
class Verdict:
    """`outcome` names the acceptable outcome that held, or else the nearest one."""

    mismatches: list[Mismatch]
    outcome: str | None
    loud: bool

    @property
    def passed(self) -> bool:
        return not self.mismatches


def judge(case: Case, observations: Sequence[Observation], journal: Sequence[Entry]) -> Verdict:
    steps = [step_view(observation) for observation in observations]
    requests = [request_view(entry.body, entry.path, entry.headers) for entry in journal]
    view = {**steps[-1], "steps": steps, "requests": requests}
    outcomes: dict[str | None, Json] = dict(case.any_of.items()) if case.any_of else {None: {}}
    found = {name: list(_mismatches(case, [case.expect, extra], view)) for name, extra in outcomes.items()}
    nearest = min(found, key=lambda name: _distance(found[name]))
    mismatches = [*_turned_away(journal), *_silent_steps(case.steps, observations), *found[nearest]]
    return Verdict(mismatches, nearest, loud=any(observation.error for observation in observations))


def _distance(mismatches: list[Mismatch]) -> tuple[bool, int]:
    """An outcome that agrees on whether an error was raised explains a failure best."""
    return any(mismatch.path.endswith("error") for mismatch in mismatches), len(mismatches)


def _mismatches(case: Case, expectations: list[Json], view: Json) -> Iterator[Mismatch]:
    last = len(view["steps"]) - 1
    for index, step in enumerate(view["steps"]):
        about_step = [each["steps"][index] for each in expectations if "steps" in each]
        if index == last:
            about_step += expectations
        if step["error"] and not any("error" in each for each in about_step):
            yield Mismatch(_step_path(index, last, "error"), None, step["error"], "unexpected error")
    if case.script and not view["requests"] and not any("requests" in each for each in expectations):
        yield Mismatch("requests", {"$length": {"$min": 1}}, [], "the mock was never asked")
    for expectation in expectations:
        yield from differences(expectation, view, "")


def _step_path(index: int, last: int, key: str) -> str:
    return key if last == 0 else f"steps[{index}].{key}"


def _turned_away(journal: Sequence[Entry]) -> Iterator[Mismatch]:
    for index, entry in enumerate(journal):
        if entry.outcome != "answered":
            note = "the API would refuse this request" if entry.outcome == "rejected" else "no reply is due"
            yield Mismatch(f"requests[{index}]", "answered", f"{entry.outcome}: {entry.detail}", note)


def _silent_steps(steps: Sequence[Step], observations: Sequence[Observation]) -> Iterator[Mismatch]:
    """Null matches an absent key, so without this a step that did nothing could pass for one giving null."""
    for index, (step, observation) in enumerate(zip(steps, observations, strict=True)):
        key = "updates" if isinstance(step, Generate) and step.stream else _OUTCOME_KEYS[type(step)]
        nothing = UNSET if isinstance(step, NextSpeaker) else None
        if getattr(observation, key) is nothing and not observation.error:
            yield Mismatch(
                f"steps[{index}].{key}", "an outcome or an error", note="the step reported neither"
            )
