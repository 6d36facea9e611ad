"""The verdict on how an app waits and retries."""

import math
from itertools import pairwise

from mockserver.core.change import Fault
from mockserver.sweep import source
from mockserver.sweep.observations import Run
from mockserver.sweep.places import Line
from mockserver.sweep.traffic import MOST_RETRIES, Exchange
from mockserver.sweep.verdicts import Judgement

_CLOCK_ERROR = 0.02


def judge_stall(run: Run) -> Judgement | None:
    if (stalled := run.traffic.stalled) is None:
        return None
    if not run.traffic.stall_is_certain:
        return Judgement(
            "unchecked", "The request has no timeout, but the app may wait for it with one elsewhere."
        )
    timeout = stalled.timeout or math.inf
    line = stalled.place and Line(stalled.place.file, stalled.place.number)
    if line and timeout < math.inf and source.lets_its_caller_set_a_timeout(line, stalled.stack):
        return Judgement("unchecked", "It takes options from its caller, who may set a timeout with them.")
    wait = "for ever" if timeout == math.inf else f"for {timeout / 60:g} minutes"
    title = "The app sets no timeout, so a stream that stalls holds it up."
    return Judgement("hung", f"It would wait {wait} for the next byte.", title=title)


def judge_retries(run: Run, healthy: Run, fault: Fault, target: Exchange) -> Judgement | None:
    """None if it made no retry, or only right ones."""
    traffic = run.traffic
    retries, first = traffic.retries, traffic.first_changed
    if not retries or first is None:
        return None
    if traffic.retries_without_end:
        reason = (
            f"It sent the same request {len(retries)} times, and stopped only when it got a healthy reply."
        )
        title = f"A request that keeps failing is retried {MOST_RETRIES} times or more."
        return Judgement("hung", reason, title=title, fix="Give up after a few attempts, and raise.")
    twice = [name for name, runs in run.seen.tool_runs.items() if runs > healthy.seen.tool_runs[name] > 0]
    if twice and target.tool_results and not traffic.improvised and _started_again(run):
        reason = f"It began the conversation again, so {twice[0]} ran again for a call that had its result."
        fix = "Retry only the request that failed, and keep the results of tools that have run."
        return Judgement("broke", reason, title="A retry runs a tool twice.", fix=fix)
    if target.tool_results and not healthy.seen.lines and _started_again(run):
        return Judgement(
            "unchecked", "It began the conversation again, and we cannot see whether a tool ran twice."
        )
    if sum(each.asked == target.asked for each in healthy.traffic.exchanges) > 1:
        return None  # The test asks this more than once anyway, so a repeat need not be a retry.
    if fault.retry == "wrong" and any(each.fingerprint == first.fingerprint for each in retries):
        reason = f"It sent the same request {len(retries) + 1} times, though it can only fail again."
        return Judgement("broke", reason, title="A request that the API refused is sent again unchanged.")
    return _too_soon(run, [first, *retries], fault.retry_after) if fault.retry_after else None


def _started_again(run: Run) -> bool:
    originals = [each.original for each in run.traffic.exchanges if each.said.calls]
    return len(originals) > len(set(originals))


def _too_soon(run: Run, attempts: list[Exchange], seconds: float) -> Judgement | None:
    for earlier, later in pairwise(attempts):
        if later.by_app and later.at - earlier.at < seconds - _CLOCK_ERROR:
            if not run.traffic.times_retries:
                return Judgement("unchecked", "It retried at once, but the test has replaced its sleep.")
            reason = f"`retry-after` asked for {seconds:g} s, and the app asked again sooner."
            return Judgement("broke", reason, title="A rate-limited request is retried before `retry-after`.")
    return None
