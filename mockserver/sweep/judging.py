"""The reruns of one test or command, and the verdict on each. In doubt, the verdict is no accusation."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Protocol

from msgspec import Struct

from mockserver.apis.openai.hosts import DIALECTS
from mockserver.sweep import damage
from mockserver.sweep.changes import VARIATIONS
from mockserver.sweep.damage import Damage, Twin
from mockserver.sweep.places import Place
from mockserver.sweep.reproducing import load, scripts_for
from mockserver.sweep.runs import (
    CARRIED,
    UNREAD,
    Outcome,
    Run,
    differences,
    own,
    runs_alike,
    says_more,
    without,
    words,
)
from mockserver.sweep.traffic import Conversation, Exchange, Swap, Traffic, shape_of

Verdict = Literal[
    "broke", "hung", "silent", "passed", "noticed", "unchecked", "off-script", "unrepeatable", "untried"
]
PlaceOf = Literal["request", "error", "hang", "assertion"]
BUGS: tuple[Verdict, ...] = ("broke", "hung", "silent")  # worst first

_LEAST_SECONDS = 10
_SLOWER = 5
_ONLY_CARRIED = (
    "The damage shows only in a reply or a library's object that was kept, and nothing says that the app "
    "read it. Test a function that returns just the answer."
)


class Finding(Struct):
    test: str
    change: str  # empty when it concerns the whole test
    verdict: Verdict
    detail: str = ""
    place: Place | None = None
    place_of: PlaceOf = "request"
    emptied: bool = False  # whether the app made an empty answer of the damage, and not a shorter one
    script: str = ""
    reruns: int = 0
    passes: bool = False  # whether the test passes in spite of the bug


class Subject(Protocol):
    name: str
    asserts: bool
    """True for a test. False for a command, which shows all that it did by its output and exit status."""

    def run(self, seconds: float | None) -> Outcome:
        """Run it once, and end it when the time is up."""


@dataclass(frozen=True)
class FirstRun:
    """What is kept of a test's real run."""

    conversations: list[Conversation]
    seconds: float


class Sweep:
    def __init__(self, subject: Subject, first: FirstRun, timeout: float | None, with_scripts: bool) -> None:
        self._subject = subject
        self._first = first
        self._seconds = timeout or round(max(_LEAST_SECONDS, _SLOWER * first.seconds))
        self._with_scripts = with_scripts
        self._reruns = 0
        self._kept: dict[tuple[int, str], Run] = {}
        self._spoilt = False

    def findings(self, changes: list[str]) -> Iterator[Finding]:
        self._control = self._run(Traffic(placing=self._subject.asserts))
        if doubt := self._unlike_first(self._control):
            yield self._finding("", "unrepeatable", f"Run again with nothing changed, {doubt}")
            return
        for name in changes:
            trials = self._trials(name)
            if not trials:
                yield self._finding(name, "untried")
            elif self._spoilt:
                yield self._finding(name, "unrepeatable", "It no longer passes with nothing changed.")
            else:
                yield from (trial() for trial in trials)

    def _trials(self, name: str) -> list[Callable[[], Finding]]:
        exchanges = self._control.traffic.exchanges
        if name not in VARIATIONS:
            return [partial(self._strike, name, each) for each in damage.damages(name, exchanges)]
        variation = name
        changed = next((each for each in exchanges if each.is_changed_by(variation)), None)
        return [partial(self._vary, variation, changed)] if changed else []

    def _run(self, traffic: Traffic) -> Run:
        self._reruns += 1
        with traffic.intercepting():
            return Run(self._subject.run(self._seconds), traffic)

    def _finding(
        self,
        change: str,
        verdict: Verdict,
        detail: str = "",
        place: Place | None = None,
        of: PlaceOf = "request",
    ) -> Finding:
        reruns, self._reruns = self._reruns, 0
        return Finding(self._subject.name, change, verdict, detail, place, of, reruns=reruns)

    def _unlike_first(self, run: Run) -> str:
        if run.outcome.ending != "passed":
            return f"it does not pass: {run.outcome.error}"
        conversations = [asked.conversation for asked in run.traffic.requests]
        if Counter(map(shape_of, conversations)) != Counter(map(shape_of, self._first.conversations)):
            return "it makes other requests. Does the app keep a cache or a history?"
        return ""

    def _still_repeats(self) -> bool:
        """A failure may come of what an earlier rerun left behind."""
        self._spoilt = bool(self._unlike_first(self._run(Traffic())))
        return not self._spoilt

    def _vary(self, name: str, changed: Exchange) -> Finding:
        varied = partial(Traffic, variation=name, usual=self._control.traffic.exchanges)
        run = self._run(varied())
        if run.outcome.ending == "skipped":
            return self._finding(name, "unchecked", "The test skipped itself.")
        if not (complaint := self._complaint(run)):
            if run.seen["results"] != self._control.seen["results"] and self._drifts(run, "results"):
                return self._finding(name, "unchecked", "It passes, but the app sent other tool results.")
            return self._finding(name, "passed")
        if self._only_echoes(run, "unmatched"):
            return self._finding(
                name, "off-script", "The app sent the changed reply back, and nothing matched."
            )
        # One host's reply, sent back, says nothing about the app if another host's rules refuse it.
        if (name in DIALECTS or changed.script.settings.host) and self._only_echoes(run, "rejected"):
            return self._finding(name, "unchecked", f"{complaint} A host that sends this may accept it.")
        if not self._still_repeats():
            detail = f"It failed, but then also with nothing changed: {complaint}"
            return self._finding(name, "unrepeatable", detail)
        if run.outcome.ending != "hung" and not self._complaint(self._run(varied())):
            return self._finding(name, "unrepeatable", f"It failed once, and then passed: {complaint}")
        finding = self._finding(name, "broke", complaint, changed.place)
        # An error that only relays the mock's refusal is raised far from its cause.
        if run.outcome.ending in ("raised", "hung") and run.outcome.place and complaint == run.outcome.error:
            finding.place, finding.place_of = (
                run.outcome.place,
                "hang" if run.outcome.ending == "hung" else "error",
            )
        elif run.outcome.ending == "failed" and not changed.place:
            finding.place, finding.place_of = run.outcome.place, "assertion"
        return self._reproduced(finding, run)

    def _complaint(self, run: Run) -> str:
        """What went wrong under a variation."""
        outcome, control = run.outcome, self._control
        refused = run.traffic.problem("rejected")
        if refused and not control.traffic.problem("rejected"):
            failed = outcome.ending != "passed" or not self._subject.asserts
            return f"Its next request was refused: {refused.detail}" if failed else ""
        if outcome.ending != "passed":
            if self._went_off_script(run):
                return self._other_request(run)
            return (
                f"The test fails: {outcome.error}" if outcome.ending in ("failed", "unmet") else outcome.error
            )
        if self._subject.asserts:
            return ""
        if len(run.traffic.requests) < len(control.traffic.requests):
            return f"It made {len(run.traffic.requests)} of its {len(control.traffic.requests)} requests."
        if self._went_off_script(run) or self._drifts(run, "results"):
            return self._other_request(run)
        return self._lost_output(run)

    def _other_request(self, run: Run) -> str:
        usual = [asked.conversation for asked in self._control.traffic.requests]
        odd = [asked.conversation for asked in run.traffic.requests if asked.conversation not in usual]
        if not odd or not odd[0]:
            return "It made a request that nothing answers."
        known = {turn for conversation in usual for turn in conversation}
        role, text = next((turn for turn in odd[0] if turn not in known), ("", ""))
        if not role:
            return f"It sent another conversation than usual: {shape_of(odd[0])}."
        return f"It sent a {role} message that it does not usually send: {text[:200]!r}"

    def _lost_output(self, run: Run) -> str:
        """A command may well print more, such as the reasoning. It must still print what the model said."""
        if not self._drifts(run, "stdout"):
            return ""
        choices = [choice for each in self._control.traffic.exchanges for choice in each.said.choices]
        said = {word for choice in choices for word in words("".join(choice.content or ()))}
        usual = set(words(self._control.seen["stdout"])) & set(words(self._again().seen["stdout"]))
        if all(word in run.seen["stdout"] for word in said & usual):
            return ""
        return f"It no longer prints what the model said. {_printed(run)}"

    def _again(self) -> Run:
        if (0, "") not in self._kept:
            self._kept[0, ""] = self._run(Traffic())
        return self._kept[0, ""]

    def _drifts(self, run: Run, key: str) -> bool:
        control = self._control.seen
        return run.seen[key] != control[key] and key in differences(run.seen, control, self._again().seen)

    def _only_echoes(self, run: Run, outcome: str) -> bool:
        """The app said the same as usual, so what failed is its copy of the changed reply."""
        missed = run.traffic.problem(outcome)
        usual = [asked.conversation for asked in self._control.traffic.requests]
        made = [asked.conversation for asked in run.traffic.requests if asked.outcome == "answered"]
        return missed is not None and made.count(missed.conversation) < usual.count(missed.conversation)

    def _strike(self, name: str, damage: Damage) -> Finding:
        run = self._swapped(damage.target, damage.reply)
        outcome = run.outcome
        if run.traffic.swapped is None:
            return self._finding(name, "unrepeatable", "The request to be damaged was not made again.")
        if outcome.ending == "hung":
            return self._hung(name, run)
        missed = self._went_off_script(run)
        if outcome.ending in ("raised", "skipped") and not missed:
            return self._finding(name, "noticed", outcome.error, outcome.place, "error")
        asked_more = len(run.traffic.requests) > len(self._control.traffic.requests)
        if run.traffic.retried and asked_more and outcome.ending == "passed":
            return self._finding(name, "noticed", "It asked again.")
        alike = False
        for twin in (each for each in damage.twins if self._is_like(run, damage, each)):
            alike = True
            if self._passes_on(run, damage, twin):
                return self._silent(name, run, damage, twin)
        if self._ran_the_tool(run, damage):
            return self._silent(name, run, damage, damage.twins[0])
        if missed:
            result = _sent_back(run, damage)
            told = "" if result is None else f" It has the tool result {result[:200]!r}."
            detail = f"The app's next request has no reply to match it.{told}"
            return self._finding(name, "off-script", detail)
        if alike:
            return self._finding(
                name, "unchecked", "It ends as on a whole reply, but shows nothing of the damage."
            )
        if not damage.twins:
            return self._finding(name, "unchecked", "No whole reply says just what was left of this one.")
        if any(self._is_like(run, damage, twin, carried=False) for twin in damage.twins):
            return self._finding(name, "unchecked", _ONLY_CARRIED)
        return self._finding(name, "noticed", "It ended in another way than on a whole reply.")

    def _silent(self, name: str, run: Run, found: Damage, twin: Twin) -> Finding:
        if file := run.outcome.seen.get(UNREAD):
            detail = f"It ends as on a whole reply, but may have told of the damage in {file}."
            return self._finding(name, "unchecked", f"{detail} Binary and large files are not compared.")
        finding = self._finding(name, "silent", self._result(run, found, twin), found.target.place)
        finding.emptied = twin.is_empty
        finding.passes = self._subject.asserts and (
            run.outcome.ending == "passed" or self._went_off_script(run)
        )
        return self._reproduced(finding, run)

    def _ran_the_tool(self, run: Run, found: Damage) -> bool:
        """On a value of the app's own, which no twin has. Only the result may differ from the twin's."""
        result = _sent_back(run, found)
        if result is None or not found.twins:
            return False
        twin = found.twins[0]
        first, second = (_sent_back(self._swapped(found.target, r), found) for r in (twin.reply, twin.probe))
        if first is None or second is None or not runs_alike(result, first, second):
            return False
        return self._unlike(run, found.target, twin.reply) == {"results"}

    def _hung(self, name: str, run: Run) -> Finding:
        place = run.outcome.place
        if name == "rate-limit" and place and "sleep(" in place.code:
            return self._finding(
                name, "unchecked", f"It was still waiting to retry after {self._seconds:g} s."
            )
        if not self._still_repeats():
            return self._finding(name, "unrepeatable", "It hung, but then failed with nothing changed.")
        return self._reproduced(self._finding(name, "hung", run.outcome.error, place, "hang"), run)

    def _went_off_script(self, run: Run) -> bool:
        return bool(run.traffic.problem("unmatched")) and not self._control.traffic.problem("unmatched")

    def _swapped(self, target: Exchange, reply: dict[str, Any], take: int = 0) -> Run:
        """Several faults share a twin, so each run is kept."""
        key = id(target), f"{take} {json.dumps(reply)}"
        if key not in self._kept:
            swap = Swap(target, reply, exact=target.asked in self._first.conversations)
            self._kept[key] = self._run(Traffic(swap=swap))
        return self._kept[key]

    def _unlike(self, run: Run, target: Exchange, reply: dict[str, Any], carried: bool = True) -> set[str]:
        """Where a run differs from one on this reply, chance aside."""
        twin = self._swapped(target, reply)
        if run.seen == twin.seen:
            return set()
        plainly = any(run.seen[key] != twin.seen[key] for key in ("ending", "requests"))
        again = twin if plainly else self._swapped(target, reply, 1)
        keys = differences(run.seen, twin.seen, again.seen)
        return {key for key in keys if carried or not key.startswith(CARRIED)}

    def _is_like(self, run: Run, damage: Damage, twin: Twin, carried: bool = True) -> bool:
        """`carried` is whether copies of the reply are compared too."""
        if self._unlike(run, damage.target, twin.reply, carried):
            return False
        if twin.counted:  # the missing usage may be just what the app went by
            counted = (self._swapped(damage.target, twin.counted, n).seen for n in (0, 1))
            return not says_more(run.seen if carried else own(run.seen), *counted)
        return not twin.also or not self._unlike(
            self._swapped(damage.target, twin.also), damage.target, twin.probe, carried
        )

    def _passes_on(self, run: Run, found: Damage, twin: Twin) -> bool:
        """Whether what the fault left became the app's result, and was not swapped for a fallback."""
        probe = self._swapped(found.target, twin.probe)
        first, second = (self._swapped(found.target, twin.reply, take).seen for take in (0, 1))
        shown = differences(probe.seen, first, second)
        if self._went_off_script(run) or (self._subject.asserts and run.outcome.ending != "failed"):
            # The test shows nothing, but the next request may show that a tool ran.
            return found.to_calls and not twin.is_empty and "results" in shown
        if twin.is_empty or twin.also:
            emptied = (without(each, damage.PROBE) for each in (probe.seen, first, second))
            return any(damage.PROBE in probe.seen.get(key, "") for key in shown) and not differences(*emptied)
        return bool(shown)

    def _result(self, run: Run, found: Damage, twin: Twin) -> str:
        if (result := _sent_back(run, found)) is not None:
            return f"The app ran the tool, and sent back {result[:200]!r}."
        taken = f"The app acted as if the model had {twin.gist}."
        if self._subject.asserts:
            return f"{taken} Only the test objected: {run.outcome.error}"
        if run.outcome.ending == "failed":
            return f"{taken} Only a test objected: {run.outcome.error}"
        return f"{taken} It exited with 0. {_printed(run)}"

    def _reproduced(self, finding: Finding, run: Run) -> Finding:
        """With the plainest script under which the subject really does end the same way."""
        for script in scripts_for(run.traffic, self._control.traffic) if self._with_scripts else ():
            again = self._run(Traffic(script=load(script)))
            if self._ends_alike(finding, run, again):
                finding.script = script
                break
        finding.reruns, self._reruns = finding.reruns + self._reruns, 0
        return finding

    def _ends_alike(self, finding: Finding, run: Run, again: Run) -> bool:
        if self._went_off_script(run):
            return again.seen["results"] == run.seen["results"]
        if finding.verdict == "broke" and not self._complaint(again):
            return False
        return _gist(again) == _gist(run)


def _sent_back(run: Run, found: Damage) -> str | None:
    """The tool result that the app's last request ends with."""
    asked = run.traffic.requests[-1].conversation if run.traffic.requests else ()
    answered = found.to_calls and asked and asked != found.target.asked and asked[-1][0] == "tool"
    return asked[-1][1] if answered else None


def _gist(run: Run) -> tuple[str, ...]:
    """Without the ids and numbers in its error."""
    return run.seen["ending"], run.seen["requests"], re.sub(r"\S*[\d_]\S*", "", run.outcome.error)


def _printed(run: Run) -> str:
    text = run.outcome.seen["stdout"].strip()
    return f"It printed {text[-200:]!r}." if text else "It printed nothing."
