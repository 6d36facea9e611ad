"""Each group of measurements, as rows of the table."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median

from benchmarks import fixture_overhead, paced, sweep_cost, workloads
from benchmarks.servers import Kind, Running, post, started
from benchmarks.workloads import Workload
from benchmarks.wrk import load

_WARM_UP_REQUESTS = 25_000  # aimock's JIT needs about 12,000 to reach full speed, at three times its first
_SLOW_ROUNDS = 5  # for the measures whose one round takes seconds


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    against: str = ""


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


def _with_ratio(ours: list[float], theirs: list[float]) -> str:
    """The ratio is that of the two figures as printed. Its range is over the rounds."""
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    ratio = round(median(ours)) / round(median(theirs))
    return f"{median(ours):,.0f}: {ratio:.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"


def _against_aimock(effort: Effort, measure: str, workload: Workload) -> Row:
    ours, aimock = _rates(effort, ("ours", workload), ("aimock", workload))
    return Row(measure, _with_ratio(ours, aimock), f"aimock {median(aimock):,.0f}")


def throughput(effort: Effort) -> Iterator[Row]:
    yield _against_aimock(effort, "Plain replies per second", workloads.PLAIN)
    yield _against_aimock(effort, "The same with 50 messages", workloads.LONG)
    yield _against_aimock(effort, "100-chunk streams per second", workloads.STREAM)


def responses(effort: Effort) -> Iterator[Row]:
    yield _against_aimock(effort, "Responses API: plain replies per second", workloads.RESPONSES)
    yield _against_aimock(effort, "Responses API: 100-delta streams per second", workloads.RESPONSES_STREAM)


def messages(effort: Effort) -> Iterator[Row]:
    yield _against_aimock(effort, "Messages API: plain replies per second", workloads.MESSAGES)
    yield _against_aimock(effort, "Messages API: 100-delta streams per second", workloads.MESSAGES_STREAM)


def _milliseconds_to_answer(server: Running, workload: Workload) -> float:
    began = time.perf_counter()
    reply = post(server.port, workload)
    milliseconds = (time.perf_counter() - began) * 1000
    if not workload.is_answered_by(reply.decode()):
        raise RuntimeError(f"wrong answer: {reply[:300]!r}")
    return milliseconds


def embeddings(_: Effort) -> Iterator[Row]:
    for encoding in ("base64", "float"):
        with started("ours", workloads.PLAIN) as server:
            batches = [workloads.texts_to_embed(batch, encoding) for batch in range(_SLOW_ROUNDS)]
            times = [_milliseconds_to_answer(server, batch) for batch in batches]
        yield Row(f"Embedding 1,000 texts as {encoding}, ms", f"{median(times):,.0f}")


def scale(effort: Effort) -> Iterator[Row]:
    kinds: dict[str, Kind] = {"rules": "ours", "recordings": "replay"}
    for name, kind in kinds.items():
        many, one = _rates(effort, (kind, workloads.MANY_RULES), (kind, workloads.PLAIN))
        yield Row(
            f"Replies per second with 1,000 {name}", _with_ratio(many, one), f"with one {median(one):,.0f}"
        )


def start(effort: Effort) -> Iterator[Row]:
    def once(kind: Kind) -> float:
        with started(kind, workloads.PLAIN) as server:
            return server.seconds_to_first_answer * 1000

    rounds = [(once("ours"), once("aimock")) for _ in range(effort.rounds * 2 + 1)]
    ours, aimock = map(list, zip(*rounds, strict=True))
    yield Row("Start to first answer, ms", _with_ratio(ours, aimock), f"aimock {median(aimock):.0f}")


def _megabytes_after(server: Running, requests: int) -> float:
    _serve(server, requests)
    return server.resident_megabytes()


def memory(_: Effort) -> Iterator[Row]:
    with started("aimock", workloads.PLAIN) as server:
        aimock = _megabytes_after(server, 100_000)
    with started("ours", workloads.PLAIN) as server:
        early, late = _megabytes_after(server, 100_000), _megabytes_after(server, 900_000)
    yield Row("Memory after 100,000 requests, MB", f"{early:.0f}", f"aimock {aimock:.0f}")
    yield Row("Memory after 1,000,000 requests, MB", f"{late:.0f}")


def streams(_: Effort) -> Iterator[Row]:
    rounds = [paced.measure() for _ in range(_SLOW_ROUNDS)]
    complete, ratios = min(each["complete"] for each in rounds), [each["ratio"] for each in rounds]
    ours = f"{complete:,.0f} complete: {median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
    yield Row("1,000 concurrent streams paced to 5 s", ours, "the ideal 5 s")


def fixture(_: Effort) -> Iterator[Row]:
    cost = fixture_overhead.measure()["milliseconds"]
    yield Row("The fixture's cost per test, ms", f"{cost:.2f}")


def sweep(_: Effort) -> Iterator[Row]:
    cost = sweep_cost.measure()
    ours = f"{cost['swept']:.1f} s: {cost['ratio']:.1f}x"
    yield Row(f"A sweep of {sweep_cost.TESTS} tests", ours, f"their plain run: {cost['plain']:.1f} s")


def runner(_: Effort) -> Iterator[Row]:
    from benchmarks import runner_cost

    for name, cost in runner_cost.measure().items():
        yield Row(f"The runner's own {name.replace('_', ' ')}", f"{cost:.2f}")


def reference(_: Effort) -> Iterator[Row]:
    from benchmarks import reference_cost

    for name, ratio in reference_cost.measure().items():
        measure = f"The reference's cost {name.replace('_', ' ')}"
        yield Row(measure, f"{ratio:.2f}x", "the bare openai SDK")


GROUPS: dict[str, Callable[[Effort], Iterator[Row]]] = {
    group.__name__: group
    for group in (
        throughput,
        responses,
        messages,
        embeddings,
        scale,
        start,
        memory,
        streams,
        fixture,
        sweep,
        runner,
        reference,
    )
}
