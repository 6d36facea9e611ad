"""Looks for a case that fails on each mutant, in as few runs as it can.

Most mutants fall to one of a few likely cases. The rest mostly survive, so they face the other cases many at
a time. When a case fails then, the group is halved until it is known which mutants fail it alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tools.mutation.bench import Bench, Covering
from tools.mutation.mutants import Mutant
from tools.mutation.survivors import Outcome

_LIKELY_CASES = 5


def outcomes(bench: Bench, mutants: Sequence[Mutant], hints: Mapping[str, str]) -> Iterator[Outcome]:
    """`hints` names the case that caught a mutant in an earlier run. It is only tried first."""
    untried: dict[Mutant, set[Covering]] = {}
    catchers: dict[str, list[Covering]] = defaultdict(list)
    for mutant in mutants:
        cases = [case for case in bench.cases if case.hits(mutant.function.path, mutant.statement)]
        likely = _likely(cases, hints.get(mutant.id), catchers[mutant.function.name])
        if likely and (failure := bench.first_failure([mutant], likely)):
            catchers[mutant.function.name].append(likely[failure.position])
            yield Outcome(mutant.id, likely[failure.position].case.id, failure.hung)
        elif len(likely) == len(cases):
            yield Outcome(mutant.id)
        else:
            untried[mutant] = set(cases) - set(likely)
    for group in _groups(sorted(untried, key=lambda mutant: -len(untried[mutant]))):
        yield from _together(bench, {mutant: untried[mutant] for mutant in group})


def _likely(cases: list[Covering], hint: str | None, catchers: list[Covering]) -> list[Covering]:
    """The hinted case, those that last caught a mutant of the same function, then an even spread."""
    hinted = [each for each in cases if each.case.id == hint]
    recent = [each for each in dict.fromkeys(reversed(catchers)) if each in cases][:3]
    spread = cases[:: len(cases) // _LIKELY_CASES + 1]
    return list(dict.fromkeys([*hinted, *recent, *spread, *cases]))[:_LIKELY_CASES]


def _groups(mutants: Sequence[Mutant]) -> list[list[Mutant]]:
    """No two mutants of a group are in the same function, where one would often hide the other."""
    groups: list[list[Mutant]] = []
    for mutant in mutants:
        free = next(
            (group for group in groups if all(each.function is not mutant.function for each in group)), None
        )
        if free is None:
            groups.append(free := [])
        free.append(mutant)
    return groups


def _together(bench: Bench, alive: dict[Mutant, set[Covering]]) -> Iterator[Outcome]:
    cases = bench.cases
    while cases := [case for case in cases if any(case in untried for untried in alive.values())]:
        failure = bench.first_failure(list(alive), cases)
        if failure is None:
            break
        case, cases = cases[failure.position], cases[failure.position + 1 :]
        for mutant, hung in _failing(bench, [each for each in alive if case in alive[each]], case):
            del alive[mutant]
            yield Outcome(mutant.id, case.case.id, hung)
    yield from (Outcome(mutant.id) for mutant in alive)


def _failing(bench: Bench, suspects: list[Mutant], case: Covering) -> Iterator[tuple[Mutant, bool]]:
    failure = bench.first_failure(suspects, [case]) if suspects else None
    if failure and len(suspects) == 1:
        yield suspects[0], failure.hung
    elif failure:
        yield from _failing(bench, suspects[: len(suspects) // 2], case)
        yield from _failing(bench, suspects[len(suspects) // 2 :], case)
