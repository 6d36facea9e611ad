"""The verdict on one rerun, before it is put to a test's name."""

from dataclasses import dataclass

from mockserver.sweep.findings import Logged, PlaceOf, Verdict
from mockserver.sweep.observations import Error, Hang
from mockserver.sweep.places import Place


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    place: Place | None = None  # None for the line that made the request
    place_of: PlaceOf = "request"
    logged: Logged | None = None
    title: str = ""
    fix: str = ""
    emptied: bool = False


def broke_with(error: Error) -> Judgement:
    if error.logged:
        reason = f"The app caught and logged {error.summary}"
        return Judgement("broke", reason, logged=Logged(error.summary, error.place))
    return Judgement("broke", error.summary, error.place, "error")


def hung(hang: Hang) -> Judgement:
    return Judgement("hung" if hang.certain else "unchecked", hang.reason, hang.place, "hang")


def mock_missed(request: str) -> Judgement:
    return Judgement("unchecked", f"The app then asked for {request}, and the test's mock has no such reply.")
