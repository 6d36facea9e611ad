"""Wrong adapters, as programs: `python -m tests.proofs.wrong_adapter idle | failing | FAULT_NAME`."""

import runpy
import sys

from conformance.adapters.loop import serve_jobs
from conformance.protocol.features import FEATURES
from conformance.protocol.wire import Error, Observation
from tests.proofs.catalogues import FAULTS, applied

OBSERVATIONS = {"idle": Observation(), "failing": Observation(error=Error(kind="other", message="no"))}


async def perform(job):
    return [OBSERVATIONS[sys.argv[1]]] * len(job.steps)


if __name__ == "__main__":
    if sys.argv[1] in OBSERVATIONS:
        serve_jobs(perform, name=sys.argv[1], version="0", features=FEATURES)
    else:
        with applied(FAULTS[sys.argv[1]]):
            runpy.run_module("conformance.adapters.reference", run_name="__main__")
