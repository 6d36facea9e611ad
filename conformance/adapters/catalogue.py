"""The fixed catalogue of typed functions that cases name. Every adapter has the same ones."""

import inspect
import re
from collections.abc import Callable
from enum import Enum
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic_core import to_jsonable_python

from conformance.protocol.catalogue import RETURNS, SOUND_ARGUMENTS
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
    record(Invocation(name=name, arguments=to_jsonable_python(arguments, fallback=repr)))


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


def echo(text: str) -> str:
    """Repeat a text.

    Args:
        text: The text to repeat.
    """
    _ran("echo", text=text)
    return text


def is_even(number: int) -> bool:
    """Tell whether a number is even.

    Args:
        number: The number to test.
    """
    _ran("is_even", number=number)
    return number % 2 == 0


def get_stock() -> dict[str, int]:
    """Count the fruit in stock."""
    _ran("get_stock")
    return {"apples": 17, "pears": 42}


def list_orders(status: str = "all") -> str:
    """List the orders.

    Args:
        status: Which orders to list.
    """
    _ran("list_orders", status=status)
    return "No orders"


class Unit(str, Enum):
    CELSIUS = "Celsius"
    FAHRENHEIT = "Fahrenheit"


def set_thermostat(degrees: float, unit: Unit) -> str:
    """Set the thermostat.

    Args:
        degrees: The temperature.
        unit: The temperature's unit.
    """
    _ran("set_thermostat", degrees=degrees, unit=unit)
    return "Set"


class Point(BaseModel):
    x: int
    label: str


def plot(points: list[Point]) -> str:
    """Plot points on a line.

    Args:
        points: The points to plot.
    """
    _ran("plot", points=points)
    return "Plotted"


class WeatherReport(BaseModel):
    city: str
    degrees: int
    warning: str | None


class ToolError(Exception):
    """What a function that is meant to fail raises. It is reported with the kind `tool_error`."""


CATALOGUE: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        get_weather,
        get_time,
        forecast,
        add,
        check_answer,
        do_nothing,
        explode,
        echo,
        is_even,
        get_stock,
        list_orders,
        set_thermostat,
        plot,
    )
}

OUTPUT_TYPES: dict[str, type[BaseModel]] = {"WeatherReport": WeatherReport}


def described() -> dict[str, Any]:
    """The catalogue as JSON, for an adapter in another language."""
    return {
        "functions": [_described(name) for name in CATALOGUE],
        "output_types": {name: model.model_json_schema() for name, model in OUTPUT_TYPES.items()},
    }


def _described(name: str) -> dict[str, Any]:
    function, arguments = CATALOGUE[name], SOUND_ARGUMENTS[name]
    description, _, details = (inspect.getdoc(function) or "").partition("\n")
    parameters = TypeAdapter(function).json_schema()
    for parameter, meaning in re.findall(r"^ +(\w+): (.+)$", details, re.MULTILINE):
        parameters["properties"][parameter]["description"] = meaning
    try:
        example = {"arguments": arguments, "returns": function(**arguments)}
    except ToolError as error:
        example = {"arguments": arguments, "throws": str(error)}
    take_invocations()
    return {
        "name": name,
        "description": description,
        "parameters": parameters,
        "returns": RETURNS[name],
        "example": example,
    }
