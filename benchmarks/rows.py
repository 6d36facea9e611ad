"""Each group of measurements, as rows of the table."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median

from benchmarks import fixture_overhead, paced, workloads
from benchmarks.servers import Kind, Running, started
from benchmarks.workloads import Workload
from benchmarks.wrk import load

_WARM_UP_REQUESTS = 25_000  # aimock's JIT needs about 12,000 to reach full speed, at three times its first


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    against: str = ""
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Effort:
    rounds: int
    seconds: int


def _serve(server: Running, requests: int) -> None:
    while requests > 0:
        requests -= load(server, 1).requests


def _rates(effort: Effort, *servers: tuple[Kind, Workload]) -> list[list[float]]:
    """The rounds are interleaved, so that a noisy moment falls on every server alike."""
    with ExitStack() as stack:
        running = [stack.enter_context(started(*server)) for server in servers]
        for server in running:
            _serve(server, _WARM_UP_REQUESTS)
        rounds = [
            [load(server, effort.seconds).per_second for server in running] for _ in range(effort.rounds)
        ]
    return [list(rates) for rates in zip(*rounds, strict=True)]


def _ratio(ours: list[float], theirs: list[float]) -> tuple[float, str]:
    """The median of the rounds' ratios, and our figure with that ratio and its range."""
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    return median(ratios), f"{median(ours):,.0f}: {_with_range(ratios)}"


def _with_range(ratios: list[float]) -> str:
    return f"{median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"


def throughput(effort: Effort) -> Iterator[Row]:
    for name, workload, target in (
        ("Plain replies per second", workloads.PLAIN, 2),
        ("The same with 50 messages", workloads.LONG, 2),
        ("100-chunk streams per second", workloads.STREAM, 4),
    ):
        ours, aimock, ceiling = _rates(
            effort, ("ours", workload), ("aimock", workload), ("ceiling", workload)
        )
        ratio, figure = _ratio(ours, aimock)
        against = f"aimock {median(aimock):,.0f}; ceiling {median(ceiling):,.0f}"
        yield Row(name, figure, against, f"{target}x aimock", ratio >= target)


def scale(effort: Effort) -> Iterator[Row]:
    kinds: dict[str, Kind] = {"rules": "ours", "recordings": "replay"}
    for name, kind in kinds.items():
        many, one = _rates(effort, (kind, workloads.MANY_RULES), (kind, workloads.PLAIN))
        ratio, figure = _ratio(many, one)
        against = f"with one {median(one):,.0f}"
        yield Row(f"Replies per second with 1,000 {name}", figure, against, "0.8x", ratio >= 0.8)


def start(effort: Effort) -> Iterator[Row]:
    def once(kind: Kind) -> float:
        with started(kind, workloads.PLAIN) as server:
            return server.seconds_to_first_answer * 1000

    rounds = [(once("ours"), once("aimock"), once("ceiling")) for _ in range(effort.rounds * 2 + 1)]
    ours, aimock, ceiling = map(list, zip(*rounds, strict=True))
    ratio, figure = _ratio(ours, aimock)
    against = f"aimock {median(aimock):.0f}; ceiling {median(ceiling):.0f}"
    yield Row("Start to first answer, ms", figure, against, "at most 1.5x", ratio <= 1.5)


def _megabytes_after(server: Running, requests: int) -> float:
    _serve(server, requests)
    return server.resident_megabytes()


def memory(_: Effort) -> Iterator[Row]:
    with started("aimock", workloads.PLAIN) as server:
        aimock = _megabytes_after(server, 100_000)
    with started("ours", workloads.PLAIN) as server:
        early, late = _megabytes_after(server, 100_000), _megabytes_after(server, 900_000)
    against = f"aimock {aimock:.0f}"
    yield Row("Memory after 100,000 requests, MB", f"{early:.0f}", against, "below aimock", early < aimock)
    yield Row(
        "Memory after 1,000,000 requests, MB", f"{late:.0f}", "", "within 5% of that", late <= early * 1.05
    )


def streams(effort: Effort) -> Iterator[Row]:
    rounds = [paced.measure() for _ in range(effort.rounds)]
    complete, ratios = min(each["complete"] for each in rounds), [each["ratio"] for each in rounds]
    ours = f"{complete:,.0f} complete: {_with_range(ratios)}"
    met = complete == paced.STREAMS and median(ratios) <= 1.15
    yield Row("1,000 concurrent streams paced to 5 s", ours, "the ideal 5 s", "all, within 1.15x", met)


def fixture(_: Effort) -> Iterator[Row]:
    cost = fixture_overhead.measure()["milliseconds"]
    yield Row("The fixture's cost per test, ms", f"{cost:.2f}", "", "under 2", cost < 2)


def runner(_: Effort) -> Iterator[Row]:
    from benchmarks import runner_cost

    for name, cost in runner_cost.measure().items():
        yield Row(f"The runner's own {name.replace('_', ' ')}", f"{cost:.2f}", "", "under 5", cost < 5)


def reference(_: Effort) -> Iterator[Row]:
    from benchmarks import reference_cost

    for name, ratio in reference_cost.measure().items():
        measure = f"The reference's cost {name.replace('_', ' ')}"
        yield Row(measure, f"{ratio:.2f}x", "the bare openai SDK", "at most 1.1x", ratio <= 1.1)


GROUPS: dict[str, Callable[[Effort], Iterator[Row]]] = {
    group.__name__: group for group in (throughput, scale, start, memory, streams, fixture, runner, reference)
}
