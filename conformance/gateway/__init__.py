"""Judge a gateway by comparing what goes into it with what comes out, in both directions."""

from conformance.gateway.process import Gateway
from conformance.gateway.running import run_through

__all__ = ["Gateway", "run_through"]
