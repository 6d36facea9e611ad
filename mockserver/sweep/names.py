"""Choosing variations and faults by name. Each is defined with its API."""

from collections.abc import Iterable

from mockserver.apis import APIS, all_changes
from mockserver.core.change import Change, Fault
from mockserver.documents import did_you_mean

CHANGES = {name: definitions[0] for name, definitions in all_changes().items()}
ORDER = {name: number for number, name in enumerate(CHANGES)}
DEFAULTS = [name for name, change in CHANGES.items() if change.default]


def is_fault(name: str) -> bool:
    return isinstance(CHANGES[name], Fault)


_GROUPS = {
    "all": list(CHANGES),
    "variations": [name for name in DEFAULTS if not is_fault(name)],
    "faults": list(filter(is_fault, DEFAULTS)),
}


def change_named(name: str, api: str) -> Change:
    """Two APIs may each have a change of one name, which other hosts send."""
    own = (each.changes[name] for each in APIS if each.name == api and name in each.changes)
    return next(own, CHANGES[name])


def names_in(given: str | Iterable[str]) -> list[str]:
    """Names and groups, with commas or spaces between them. Raises ValueError."""
    text = given if isinstance(given, str) else " ".join(map(str, given))
    names = []
    for word in text.replace(",", " ").split():
        if word not in CHANGES and word not in _GROUPS:
            hint = did_you_mean(word, [*CHANGES, *_GROUPS])
            raise ValueError(f"the sweep has no variation or fault '{word}'. {hint}")
        names += _GROUPS.get(word, [word])
    return names


def chosen(only: list[str], skip: list[str]) -> list[str]:
    """Raises ValueError."""
    wanted = set(names_in(only) if only else DEFAULTS) - set(names_in(skip))
    if not wanted:
        raise ValueError("the sweep has nothing left to try: every variation and fault is skipped.")
    return [name for name in CHANGES if name in wanted]
