"""One self-contained HTML page for one or several implementations. Its script draws only what is on view."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path

from conformance.reports.page_data import page_data
from conformance.results import Results
from mockserver.server.inspector.page import asset

_PAGE = Path(__file__).parent / "page"
# One module when joined; each file uses only names from those before it.
_SCRIPTS = ("pieces", "results", "address", "filters", "overview", "cases", "exchange", "detail", "app")


def html_page(runs: Sequence[Results]) -> str:
    script = "\n".join([asset("dom.js"), *(_read(f"{name}.js") for name in _SCRIPTS)])
    parts = {
        # Without a "<", no text in the results can end the element that holds them.
        "data": json.dumps(page_data(runs), separators=(",", ":")).replace("<", "\\u003c"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "style": _read("report.css"),
    }
    return re.sub(r"\{\{ (\w+) \}\}", lambda slot: parts[slot[1]], _read("report.html"))


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")
