"""`resolve`: call the offered tool whose name ends in the scripted one, since frameworks add prefixes."""

from typing import Any


def resolve_name(name: str, offered: tuple[str, ...]) -> str:
    """The shortest such name, so an exact match wins."""
    return min((tool for tool in offered if name and tool.endswith(name)), key=len, default=name)


def resolve_inside(value: Any, offered: tuple[str, ...], key: str = "") -> Any:
    """A copy of exact JSON, with the name of every called function resolved."""
    if isinstance(value, list):
        return [resolve_inside(item, offered) for item in value]
    if not isinstance(value, dict):
        return value
    copy = {name: resolve_inside(item, offered, name) for name, item in value.items()}
    if key in ("function", "function_call", "custom") and isinstance(copy.get("name"), str):
        copy["name"] = resolve_name(copy["name"], offered)
    return copy
