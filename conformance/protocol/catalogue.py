"""What the runner knows of the catalogue: a sound call to each function, and a sound value of each type."""

from typing import Any

SOUND_ARGUMENTS: dict[str, dict[str, Any]] = {
    "get_weather": {"city": "Oslo"},
    "get_time": {},
    "forecast": {"city": "Oslo", "days": 2, "metric": True, "note": "None"},
    "add": {"a": 2, "b": 3},
    "check_answer": {"answer": 4},
    "do_nothing": {},
    "explode": {},
    "echo": {"text": "Hello"},
    "is_even": {"number": 2},
    "get_stock": {},
    "list_orders": {"status": "open"},
    "set_thermostat": {"degrees": 20.5, "unit": "Celsius"},
    "plot": {"points": [{"x": 1, "label": "a"}]},
}
SOUND_OUTPUTS: dict[str, dict[str, Any]] = {"WeatherReport": {"city": "Oslo", "degrees": 3, "warning": "Ice"}}
