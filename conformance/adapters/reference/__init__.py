"""The adapter for `reference_impl`. Run it with `python -m conformance.adapters.reference`."""

from conformance.adapters.reference.jobs import FEATURES, MISSING, perform

__all__ = ["FEATURES", "MISSING", "perform"]
