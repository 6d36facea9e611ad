"""The runner's own cost per case, the adapter aside.

Every bundled case is run on the reference, counting the CPU time of the runner's thread alone. That
covers reading and checking the case files, mounting each script, encoding the job, decoding the report and
judging. The adapter starts before the clock does.
"""

import time

from conformance.adapters.registry import ADAPTERS
from conformance.corpus import load_corpus
from conformance.runner import DEFAULT_TIMEOUT, AdapterCommand
from conformance.runner.adapter import Adapter
from conformance.runner.one_case import run_case, unsupported
from mockserver import MockServer


def measure() -> dict[str, float]:
    reference = ADAPTERS["reference"]
    adapter = Adapter(AdapterCommand(reference.command(), reference.environment), DEFAULT_TIMEOUT)
    try:
        greeting = adapter.start()
        with MockServer() as mock:
            # This thread's CPU time stands still while the adapter works and the mock answers it.
            started = time.thread_time()
            cases = [case for case in load_corpus().cases if not unsupported(case, greeting)]
            results = [run_case(case, number, adapter, mock) for number, case in enumerate(cases, 1)]
            spent = time.thread_time() - started
    finally:
        adapter.close()
    if any(result.status == "error" for result in results):
        raise RuntimeError("the adapter failed, so this is no measure of the runner")
    return {"milliseconds_per_case": 1000 * spent / len(cases)}


if __name__ == "__main__":
    print(measure())
