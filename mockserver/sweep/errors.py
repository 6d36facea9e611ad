"""An exception as the judge sees it: where in the app it began, and whether anyone meant it."""

from collections.abc import Callable
from traceback import walk_tb
from types import CodeType

from mockserver.sweep import source
from mockserver.sweep.observations import Error
from mockserver.sweep.places import Line, owner_of, package_of, place_at

_ACCIDENTS = (AttributeError, LookupError, TypeError, NameError, ZeroDivisionError, StopIteration)

IsApp = Callable[[CodeType], bool]


def describe(error: BaseException, is_app: IsApp, *, logged: bool = False) -> Error:
    """Many apps wrap every error in one of their own. If a crash is inside, the crash is what we describe."""
    while isinstance(members := getattr(error, "exceptions", None), tuple) and members:  # a task group's
        error = members[0]
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    crash = next(
        (each for each in chain if _is_crash(each, is_app, handled=logged or each is not error)), None
    )
    shown = crash or error
    lines = _lines(shown, is_app) or _lines(error, is_app)
    return Error(summary(shown), place_at(lines[-1]) if lines else None, crash is not None, logged)


def summary(error: BaseException) -> str:
    try:
        text = next(iter(str(error).splitlines()), "")
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}".removesuffix(": ")


def _is_crash(error: BaseException, is_app: IsApp, *, handled: bool) -> bool:
    entries = list(walk_tb(error.__traceback__))
    if not isinstance(error, _ACCIDENTS) or type(error).__module__ != "builtins" or not entries:
        return False
    frame, number = entries[-1]
    file = frame.f_code.co_filename
    # The standard library raises TypeError for `json.loads(None)`, and that is still the caller's accident.
    if (package_of(file) or owner_of(file) != "transport") and source.raises(Line(file, number)):
        return False
    if not handled:
        return True
    catcher, number = entries[0]
    return is_app(catcher.f_code) and not source.catches_by_name(
        Line(catcher.f_code.co_filename, number), error
    )


def _lines(error: BaseException, is_app: IsApp) -> list[Line]:
    entries = walk_tb(error.__traceback__)
    return [Line(frame.f_code.co_filename, number) for frame, number in entries if is_app(frame.f_code)]
