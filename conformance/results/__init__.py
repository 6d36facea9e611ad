"""What a run found: the results file, known failures and counts."""

from conformance.results.files import merge, read_results
from conformance.results.model import CaseResult, Exchange, Implementation, Results, Status

__all__ = ["CaseResult", "Exchange", "Implementation", "Results", "Status", "merge", "read_results"]
