"""The fixed catalogue of typed functions that cases name. Every adapter has the same ones."""

from collections.abc import Callable
from typing import Any

from conformance.protocol.functions import Invocation

_invocations: list[Invocation] = []


def record(invocation: Invocation) -> None:
    _invocations.append(invocation)


def take_invocations() -> list[Invocation]:
    """The function runs since this was last called."""
    taken = _invocations.copy()
    _invocations.clear()
    return taken


def _ran(name: str, **arguments: Any) -> None:
    record(Invocation(name=name, arguments=arguments))


def get_weather(city: str) -> str:
    """Get the weather in a city.

    Args:
        city: The city's name.
    """
    _ran("get_weather", city=city)
    return f"Sunny in {city}"


def get_time() -> str:
    """Get the time."""
    _ran("get_time")
    return "12:00"


def forecast(city: str, days: int = 3, metric: bool = True, note: str | None = None) -> str:
    """Get a forecast.

    Args:
        city: The city's name.
        days: How many days ahead.
        metric: Whether to use metric units.
        note: A note to attach.
    """
    _ran("forecast", city=city, days=days, metric=metric, note=note)
    return f"Rain in {city}"


def add(a: int, b: int) -> int:
    """Add two integers.

    Args:
        a: The first integer.
        b: The second integer.
    """
    _ran("add", a=a, b=b)
    return a + b


def check_answer(answer: int) -> str:
    """Mark a pupil's answer to 2 + 3.

    Args:
        answer: The pupil's answer.
    """
    _ran("check_answer", answer=answer)
    return "Correct. [GROUPCHAT_TERMINATE]" if answer == 5 else "Wrong."


def do_nothing() -> None:
    """Do nothing."""
    _ran("do_nothing")


def explode() -> str:
    """Fail."""
    _ran("explode")
    raise ToolError("boom")


class ToolError(Exception):
    """What a function that is meant to fail raises. It is reported with the kind `tool_error`."""


CATALOGUE: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (get_weather, get_time, forecast, add, check_answer, do_nothing, explode)
}
