"""Measures the suites by mutating the reference. docs/reference/proofs.md has the method."""
