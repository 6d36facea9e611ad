"""Snapshot plugins must neither report nor store what a rerun gives them."""

import sys

import pytest

# The options of syrupy, pytest-snapshot, pytest-regressions and inline-snapshot that rewrite snapshots.
_UPDATING = ("update_snapshots", "snapshot_update", "force_regen", "regen_all")
_INLINE_UPDATES = {"create", "fix", "trim", "update", "review"}


def refuse_updates(config: pytest.Config) -> None:
    inline = set((config.getoption("inline_snapshot", None) or "").split(","))
    if inline & _INLINE_UPDATES or any(config.getoption(name, None) for name in _UPDATING):
        raise pytest.UsageError("A sweep would store damaged replies as snapshots. Update those without it.")


def hide_reruns(config: pytest.Config, patch: pytest.MonkeyPatch) -> None:
    syrupy = getattr(config, "_syrupy", None)
    if hasattr(syrupy, "_assertions"):
        patch.setattr(syrupy, "_assertions", [])
    if state := getattr(sys.modules.get("inline_snapshot._global_state"), "state", None):
        patch.setattr(state(), "active", False, raising=False)
    elif older := sys.modules.get("inline_snapshot._inline_snapshot"):
        patch.setattr(older, "_active", False, raising=False)
