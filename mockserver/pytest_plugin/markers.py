"""The options of a test's `chat_mock` markers."""

from typing import Any

import pytest


def marker_options(item: pytest.Item) -> dict[str, Any]:
    """The nearest marker wins, option by option."""
    options: dict[str, Any] = {}
    for marker in item.iter_markers("chat_mock"):
        options = dict(zip(("script",), marker.args, strict=False)) | marker.kwargs | options
    return options
