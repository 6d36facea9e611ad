"""Tell a library's deliberate error from its crash, and both from a mistake in the adapter."""

import dis
from collections.abc import Iterator
from types import TracebackType

from msgspec.structs import replace

from conformance.protocol.wire import Error

_OURS = "conformance.adapters."
_TOOLS = "conformance.adapters.catalogue"  # what these raise is a tool's error, which cases ask for
_ACCIDENTS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    NameError,
    RecursionError,
    StopIteration,
    TypeError,
)


class ReportedError(Exception):
    """What an adapter raises to pass on a failure that its library returns as a value."""


def with_blame(error: Error, raised: BaseException, adapter_module: str = "") -> Error:
    """`error` describes `raised`. One that has a kind of its own is deliberate."""
    if error.kind != "other":
        return error
    if any(_from_adapter(cause, adapter_module) for cause in causes(raised)):
        return replace(error, in_adapter=True)
    # A library that wraps an accident in its own exception has given its caller something to catch.
    return replace(error, crash=_is_accident(raised) and origin(raised) != _TOOLS)


def causes(raised: BaseException | None) -> Iterator[BaseException]:
    """The exception, and then each that it was raised from."""
    seen = set()
    while raised is not None and id(raised) not in seen:
        seen.add(id(raised))
        yield raised
        raised = raised.__cause__ or next(iter(getattr(raised, "exceptions", ())), None)


def origin(raised: BaseException) -> str:
    """The module that raised it."""
    place = _innermost(raised)
    return str(place.tb_frame.f_globals.get("__name__") if place else type(raised).__module__)


def _from_adapter(raised: BaseException, adapter_module: str) -> bool:
    module = origin(raised)
    if module != adapter_module and (module == _TOOLS or not module.startswith(_OURS)):
        return False
    if _by_raise_statement(raised):
        return not (isinstance(raised, ReportedError) or raised.__cause__ or raised.__context__)
    return type(raised).__module__ == "builtins"  # compiled code has no frames, but has its own exceptions


def _is_accident(raised: BaseException) -> bool:
    if isinstance(raised, AssertionError):
        return not raised.args
    builtin = type(raised).__module__ == "builtins"
    return builtin and isinstance(raised, _ACCIDENTS) and not _by_raise_statement(raised)


def _by_raise_statement(raised: BaseException) -> bool:
    place = _innermost(raised)
    return place is None or dis.opname[place.tb_frame.f_code.co_code[place.tb_lasti]] == "RAISE_VARARGS"


def _innermost(raised: BaseException) -> TracebackType | None:
    place = raised.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    return place
