"""Why each surviving mutant survives, and the scores that follow."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from mockserver.documents import read_document

SAMPLE = 1000
"""How many mutants the published scores rest on."""

Label = Literal["equivalent", "unobservable", "wording", "unspecified", "gap"]

_MEANINGS: dict[Label, str] = {
    "equivalent": "Equivalent: the behaviour is the same",
    "unobservable": "Outside any requirement: no job can show the change",
    "wording": "Outside any requirement: only an error's wording changes",
    "unspecified": "Outside any requirement: an adapter sees another change",
    "gap": "Gaps: a requirement forbids the change, and no case fails",
}


@dataclass(frozen=True)
class Outcome:
    mutant: str
    caught_by: str | None = None
    hung: bool = False


class Group(msgspec.Struct, forbid_unknown_fields=True):
    label: Label
    reason: str
    mutants: dict[str, list[str]]  # the changes, by function


def read_labels() -> list[Group]:
    return read_document(Path(__file__).with_name("survivors.yaml")).convert(list[Group])


def report(outcomes: Collection[Outcome], groups: Iterable[Group]) -> tuple[str, list[str]]:
    """The manual's table, and what is wrong with the labels. A survivor without one is a gap."""
    labels = {
        f"{function} {change}": group.label
        for group in groups
        for function, changes in group.mutants.items()
        for change in changes
    }
    survivors = [each.mutant for each in outcomes if each.caught_by is None]
    problems = [f"no label: {mutant}" for mutant in survivors if mutant not in labels]
    problems += [f"labelled, but caught: {o.mutant}" for o in outcomes if o.caught_by and o.mutant in labels]
    counts = Counter(labels.get(mutant, "gap") for mutant in survivors)
    caught = len(outcomes) - len(survivors)
    observable = len(outcomes) - counts["equivalent"] - counts["unobservable"]
    rows = {
        "Caught": caught,
        **{meaning: counts[label] for label, meaning in _MEANINGS.items()},
        "**Raw score**": _share(caught, len(outcomes)),
        "**Of those that an adapter can observe**": _share(caught, observable),
        "**The same, leaving out error wording**": _share(caught, observable - counts["wording"]),
    }
    table = ["| Mutants | Count |", "|---|---|", *(f"| {name} | {value} |" for name, value in rows.items())]
    return "\n".join(table), problems


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.1%})"
