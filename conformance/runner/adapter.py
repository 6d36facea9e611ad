"""The runner's side of the protocol: start an adapter, hear its greeting, hand it jobs, restart it."""

import threading
from typing import TypeVar

import msgspec

from conformance.protocol.wire import PROTOCOL_VERSION, Greeting, Job, Observation, Report
from conformance.runner.process import AdapterCommand, AdapterFault, AdapterProcess

API_KEY = "sk-conformance"
T = TypeVar("T", Greeting, Report)

_SHOWN_CHARACTERS = 200
_START_FACTOR = 2  # importing a framework can take longer than any case
# Neither the user's real key nor their proxy has any business in a run.
_OFFLINE = {"OPENAI_API_KEY": API_KEY, "NO_PROXY": "127.0.0.1,localhost", "no_proxy": "127.0.0.1,localhost"}


class Adapter:
    """After a fault, the next job starts a fresh process."""

    def __init__(self, command: AdapterCommand, timeout: float) -> None:
        self._command = AdapterCommand(command.argv, {**_OFFLINE, **command.env})
        self._timeout = timeout
        self._process: AdapterProcess | None = None
        self._ready = False
        self._closed = False
        self._starting = threading.Lock()

    def start(self) -> Greeting:
        with self._starting:  # so that `close`, from another thread, never misses a new process
            if self._closed:
                raise AdapterFault("the run was stopped")
            process = self._process = AdapterProcess(self._command)
        line = process.exchange(b"", "greeting", self._timeout * _START_FACTOR)
        greeting = _decode(process, line, Greeting)
        if greeting.protocol != PROTOCOL_VERSION:
            raise process.fault(f"speaks protocol {greeting.protocol}; this runner speaks {PROTOCOL_VERSION}")
        self._ready = True
        return greeting

    def perform(self, job: Job) -> list[Observation]:
        if not self._ready:
            self.start()
        process, self._ready = self._process, False
        assert process is not None
        line = process.exchange(msgspec.json.encode(job) + b"\n", "report", self._timeout)
        report = _decode(process, line, Report)
        if report.job != job.job:
            raise process.fault(f"reported on job {report.job} when it was given job {job.job}")
        if len(report.steps) != len(job.steps):
            raise process.fault(f"reported {len(report.steps)} steps for a job of {len(job.steps)}")
        self._ready = True
        return report.steps

    def close(self) -> bool:
        """Returns whether the adapter exited by itself. One that is in the middle of a job gets no grace."""
        with self._starting:
            self._closed = True
        if self._process is None:
            return True
        return self._process.stop() if self._ready else self._process.stop(grace=0)


def _decode(process: AdapterProcess, line: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(line.decode("utf-8-sig"), type=shape)
    except msgspec.ValidationError as error:
        problem = f"sent a {shape.__name__.lower()} that breaks the protocol ({error})"
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        problem = "printed a line that is not UTF-8 JSON (logs belong on stderr)"
    raise process.fault(f"{problem}: {line.decode(errors='replace').strip()[:_SHOWN_CHARACTERS]}")
