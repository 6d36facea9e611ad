"""Drive adapter processes through cases. Sockets and subprocesses live here."""

from conformance.runner.many_cases import DEFAULT_TIMEOUT, run_cases
from conformance.runner.one_case import job_for
from conformance.runner.process import AdapterCommand, AdapterFault

__all__ = ["DEFAULT_TIMEOUT", "AdapterCommand", "AdapterFault", "job_for", "run_cases"]
