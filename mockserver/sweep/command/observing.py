"""A command's run, as the judge sees it.

A test runner's report is not the app's doing. So once an assertion has failed, only the value that it got
counts as what the app gave, and a difference in the rest of the report leaves the verdict unchecked.
"""

from collections.abc import Collection
from dataclasses import dataclass

from mockserver.sweep.command import output
from mockserver.sweep.command.hooks import Hooks
from mockserver.sweep.comparing import pieces_of, words_of
from mockserver.sweep.observations import Error, Hang, Observation
from mockserver.sweep.traffic import PATIENCE, Traffic
from mockserver.sweep.values import Value, level_of, squeezed, without_levels, words

_QUIET_SECONDS = 3
_UNSETTLED_STATUS = 13  # Node's, when a module still awaits and nothing is left to run.


@dataclass(frozen=True)
class Ended:
    status: int | None  # None if we ended it
    stdout: str
    stderr: str
    seconds: float
    at: float

    @property
    def text(self) -> str:
        return f"{self.stdout}\n{self.stderr}"


def observe(ended: Ended, traffic: Traffic, hooks: Hooks, usual: Collection[str]) -> Observation:
    """`usual` has the errors that a healthy run prints too, as tests of error handling do."""
    console = hooks.warnings if hooks.test else None
    seen = observed(ended.status or 0, ended.stdout, ended.stderr, console=console, usual=usual)
    seen.hang, seen.missed = _hang(ended, traffic, hooks), hooks.missed
    seen.effects += [Value("request", each) for each in hooks.other_requests]
    seen.fails_on_form = not _lacks_content(*output.compared_values(ended.text), traffic)
    return seen


def observed(
    status: int, stdout: str, stderr: str, *, console: list[str] | None = None, usual: Collection[str] = ()
) -> Observation:
    """`console` has a Node test's warnings. The rest of its stderr is its runner's, or another test's."""
    text = f"{stdout}\n{stderr}"
    assertion = output.failed_assertion(text) if status else ""
    printed = [each for each in output.errors_in(text) if not each.is_the_tests and each.summary not in usual]
    logged = [each for line in console or () for each in output.errors_in(line)]
    warnings = without_levels(stderr, "info").splitlines() if console is None else [*console]
    seen = Observation(output=without_levels(stdout, "info"), warnings=warnings)
    seen.effects += [Value("log", line) for line in text.splitlines() if level_of(line) == "info"]
    if status:
        thrown = [each for each in printed if each.summary not in {each.summary for each in logged}]
        seen.raised = _raised(thrown if assertion else thrown or printed, assertion)
        if not assertion and not seen.raised:
            last_line = (stderr.strip() or stdout.strip()).rpartition("\n")[2].strip()
            seen.raised = Error(f"Exit status {status}: {last_line}".removesuffix(": "))
        seen.failure = seen.raised.summary if seen.raised else assertion
    elif console is None:
        logged = printed
    seen.caught = [each.as_error(logged=True) for each in logged]
    if assertion:
        seen.output, seen.warnings = output.compared_values(text)[0], [*(console or ())]
        seen.effects.append(Value("report", text))
        if not (seen.output and output.compares_whole_result(text)):
            seen.unseen = (
                "The test shows only part of what the app returned. Compare all of it in one assertion."
            )
    elif not status:
        seen.effects.append(Value("outcome", "passed"))
    return seen


def _raised(printed: list[output.Printed], assertion: str) -> Error | None:
    """Many apps wrap every error in one of their own. If a crash is inside, it is the crash that counts."""
    errors = [each.as_error(logged=False) for each in printed if each.stack or not assertion]
    return next((each for each in errors if each.accidental), errors[-1] if errors else None)


def _hang(ended: Ended, traffic: Traffic, hooks: Hooks) -> Hang | None:
    last = traffic.exchanges[-1] if traffic.exchanges else None
    place = last.place if last else None
    if traffic.is_endless:
        return Hang("It went on making requests.", place)
    if ended.status == _UNSETTLED_STATUS or (ended.status and output.never_settled(ended.text)):
        return Hang("It waits for something that can no longer happen.", place)
    if ended.status is not None and not (ended.status and output.ran_out_of_time(ended.text)):
        return None
    how = "Its test timed out" if ended.status else f"It was still running after {ended.seconds:.0f} s"
    # Where we skip the app's sleeps, none can be the cause.
    if ended.seconds >= PATIENCE or (
        last in hooks.timed and last and ended.at - hooks.timed[last] > _QUIET_SECONDS
    ):
        return Hang(f"{how}.", place)
    return Hang(f"{how}. It may be backing off, or have a longer timeout.", place, certain=False)


def _lacks_content(actual: str, expected: str, traffic: Traffic) -> bool:
    """Whether an assertion missed what the model said, or what the app makes of that.

    It may instead be a snapshot of ids, usage or chunks, which rightly differ under a variation.
    """
    healthy = traffic.healthy or []
    pieces = [piece for each in healthy for piece in pieces_of(each.said)]
    if any(piece in squeezed(expected) and piece not in squeezed(actual) for piece in pieces):
        return True
    bodies = (
        each.reply.body.decode(errors="replace") for each in [*healthy, *traffic.exchanges] if each.reply
    )
    of_form = words(" ".join(bodies)).difference(*(words_of(each.said) for each in healthy))
    wanted, got = ({word for word in words(text) if word.isalpha()} for text in (expected, actual))
    return bool(wanted and actual and wanted != got and of_form.isdisjoint(wanted ^ got))
