"""Keeps VCR.py from recording the reply to a redirected request, as if the named host had given it."""

from types import ModuleType
from typing import Any

from mockserver.taps.calls import Redirect
from mockserver.taps.passage import routed
from mockserver.taps.patching import Hooks


def hooks(vcr: ModuleType) -> Hooks:
    # From version 10, VCR.py records http.client's replies through the second.
    return {vcr.cassette.Cassette: dict.fromkeys(("append", "_append_filtered_request"), _unless_redirected)}


def _unless_redirected(_cassette: object, append: Any) -> Any:
    found = routed()
    return (lambda _request, _response: None) if found and isinstance(found[1], Redirect) else append
