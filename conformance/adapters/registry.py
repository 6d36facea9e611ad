"""The adapters that ship, by the name that `--adapter` takes."""

import sys
from dataclasses import dataclass
from pathlib import Path

_HERE = Path(__file__).parent


class AdapterUnavailable(Exception):
    """A bundled adapter cannot start here. The message says what to install."""


@dataclass(frozen=True)
class BundledAdapter:
    name: str
    module: str

    def command(self) -> list[str]:
        """How to start it. Raises AdapterUnavailable when its framework is not installed."""
        return [sys.executable, "-m", f"conformance.adapters.{self.module}"]

    @property
    def environment(self) -> dict[str, str]:
        """Variables that keep the framework offline."""
        return {"AZURE_TELEMETRY_DISABLED": "true", "OTEL_SDK_DISABLED": "true", "DO_NOT_TRACK": "1"}

    @property
    def known_failures(self) -> Path | None:
        path = _HERE / "known_failures" / f"{self.name}.yaml"
        return path if path.exists() else None


ADAPTERS = {adapter.name: adapter for adapter in [BundledAdapter("reference", "reference")]}
