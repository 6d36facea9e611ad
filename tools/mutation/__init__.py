"""Measures the suites by mutating the reference. docs/proofs.md has the method."""
