"""Which of a command's tests are swept, and what comes of each."""

from collections.abc import Iterator
from dataclasses import dataclass

from mockserver.sweep.command.running import Command, CommandTest
from mockserver.sweep.findings import Coverage, Result, is_on_this_machine
from mockserver.sweep.judging import Sweep
from mockserver.sweep.names import is_fault
from mockserver.sweep.observations import Observation, Run
from mockserver.sweep.traffic import Exchange, Traffic


@dataclass(frozen=True)
class Plan:
    changes: list[str]
    seconds: float  # for each rerun
    with_scripts: bool
    exhaustive: bool


def sweep_tests(command: Command, traffic: dict[str, Traffic], plan: Plan) -> Iterator[Result | Coverage]:
    """`traffic` is that of the first run, by test. Each rerun runs every test, so few are judged."""
    first_run, judged = command.hooks, set[object]()
    for test, each in traffic.items():
        subject = CommandTest(command, test)
        sweep = Sweep(subject, plan.seconds, plan.with_scripts)
        paths = {(_kind(exchange), *first_run.stacks.get(exchange, ())) for exchange in each.exchanges}
        sweep.healthy = Run(Observation(), each)
        yield from sweep.refusals(filter(None, map(_recorded_body, each.exchanges)))
        command.skips_sleeps = False
        if paths <= judged and not plan.exhaustive:
            yield Coverage(subject.name, "covered")
        elif failure := sweep.start():
            yield Coverage(subject.name, "unrepeatable", f"Run again unchanged, it fails: {failure}")
        elif not sweep.healthy.traffic.exchanges:
            yield Coverage(subject.name, "unrepeatable", "Run again unchanged, it makes no request.")
        else:
            for change in plan.changes:
                command.skips_sleeps = is_fault(change)
                yield from sweep.results([change])
            judged |= paths
            yield Coverage(subject.name, "swept")


def _kind(exchange: Exchange) -> object:
    """Replies of one kind take the same changes."""
    said, status = exchange.said, exchange.reply and exchange.reply.status
    calls = min(len(said.calls), 2)
    return exchange.api, exchange.streamed, status, said.finish_reason, calls, bool(exchange.tool_results)


def _recorded_body(exchange: Exchange) -> object:
    """A reply with a date came from a real host, as in nock's recordings. A handwritten one has none."""
    names = [name.lower() for name, _ in exchange.reply.headers] if exchange.reply else []
    return exchange.request.body if b"date" in names and not is_on_this_machine(exchange.url) else None
