"""Runs cases against the reference's own adapter: once unchanged, then with mutants in forked processes."""

import asyncio
import gc
import json
import logging
import os
import signal
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

import msgspec

from conformance.adapters.reference import FEATURES, perform
from conformance.corpus import Case, load_corpus
from conformance.protocol.wire import PROTOCOL_VERSION, Greeting, Job, Observation
from conformance.runner import DEFAULT_TIMEOUT, AdapterCommand, AdapterFault
from conformance.runner.adapter import OFFLINE, Adapter
from conformance.runner.one_case import run_case, unsupported
from mockserver import MockServer
from tools.mutation.mutants import Mutant, install

_GREETING = Greeting(protocol=PROTOCOL_VERSION, name="reference", version="", features=sorted(FEATURES))
_CPU_SECONDS = 3  # for one case, which needs a hundredth of that; it ends a loop before memory runs out


class _InProcess(Adapter):
    def __init__(self) -> None:
        super().__init__(AdapterCommand([]), DEFAULT_TIMEOUT)
        self.greeting = _GREETING
        self.loop = asyncio.new_event_loop()

    def ready(self) -> Greeting:
        return self.greeting

    def perform(self, job: Job) -> list[Observation]:
        # Both go through JSON, as they would between processes.
        job = msgspec.json.decode(msgspec.json.encode(job), type=Job)
        try:
            reported = json.dumps(msgspec.to_builtins(self.loop.run_until_complete(perform(job))))
            return msgspec.convert(json.loads(reported), list[Observation])
        except (Exception, asyncio.CancelledError) as error:
            raise AdapterFault(repr(error)) from error


@dataclass(frozen=True, eq=False)
class Covering:
    """A case, and the lines of each file of the reference that it runs."""

    case: Case
    lines: dict[str, set[int]]

    def hits(self, path: Path, lines: range) -> frozenset[int]:
        return frozenset(self.lines.get(str(path), set()).intersection(lines))


@dataclass(frozen=True)
class Failure:
    position: int
    hung: bool


class Bench:
    """Making one runs every case, which also imports all that the forked processes will need."""

    def __init__(self, package: Path) -> None:
        self._package = package
        os.environ.update(OFFLINE)
        logging.disable()
        # A failed piece of advice fails no run, so it catches no mutant.
        cases = [case for case in load_corpus().cases if not case.advice and not unsupported(case, _GREETING)]
        adapter = _InProcess()
        with MockServer(keep_alive=False) as mock:  # no pooled connection may outlive this loop
            self.cases = [self._covering(case, adapter, mock) for case in cases]
        adapter.loop.run_until_complete(adapter.loop.shutdown_asyncgens())
        adapter.loop.run_until_complete(adapter.loop.shutdown_default_executor())
        adapter.loop.close()
        gc.collect()
        gc.freeze()  # so that a fork's collections copy no pages

    def first_failure(self, mutants: Sequence[Mutant], cases: Sequence[Covering]) -> Failure | None:
        """The first of the cases that fails with all of these mutants in place."""
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            try:
                self._run(mutants, cases, writer)
            except BaseException:
                os.write(writer, b"!" + traceback.format_exc().encode())
            finally:
                os._exit(0)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            passed, broke, reason = pipe.read().partition("!")
        _, status = os.waitpid(child, 0)
        if broke or os.waitstatus_to_exitcode(status) not in (0, -signal.SIGALRM, -signal.SIGPROF):
            raise RuntimeError(f"The run of {mutants[0].id} broke down (status {status}).\n{reason}")
        return None if len(passed) == len(cases) else Failure(len(passed), hung=status != 0)

    def _run(self, mutants: Sequence[Mutant], cases: Sequence[Covering], writer: int) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        install(mutants, self._package)
        adapter, mock = _InProcess(), MockServer()
        mock.start()
        for covering in cases:
            signal.setitimer(signal.ITIMER_REAL, DEFAULT_TIMEOUT)
            signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS)
            if run_case(covering.case, 1, adapter, mock).status != "pass":
                return
            os.write(writer, b".")

    def _covering(self, case: Case, adapter: _InProcess, mock: MockServer) -> Covering:
        adapter.twins.clear()
        with _traced(self._package) as lines:
            result = run_case(case, 1, adapter, mock)
        if result.status != "pass":
            sys.exit(f"{case.id} fails without any mutant: {result.reason or result.mismatches}")
        return Covering(case, lines)


@contextmanager
def _traced(package: Path) -> Iterator[dict[str, set[int]]]:
    lines: dict[str, set[int]] = {}
    folder = str(package)

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if not frame.f_code.co_filename.startswith(folder):
            return None
        lines.setdefault(frame.f_code.co_filename, set()).add(frame.f_lineno)
        return trace

    sys.settrace(trace)
    try:
        yield lines
    finally:
        sys.settrace(None)
