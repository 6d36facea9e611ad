"""Observations and the journal in, a verdict out. Nothing here does I/O."""

from conformance.corpus.patterns import Mismatch
from conformance.judging.verdict import Verdict, judge

__all__ = ["Mismatch", "Verdict", "judge"]
