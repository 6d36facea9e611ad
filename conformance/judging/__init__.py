"""Observations and the journal in, a verdict out. Nothing here does I/O."""

from conformance.judging.verdict import Verdict, judge

__all__ = ["Verdict", "judge"]
