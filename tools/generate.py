"""Rewrite the files that are derived from the code and the cases. A test fails when one is out of date."""

from pathlib import Path

from conformance.corpus import load_corpus
from conformance.corpus.file_format import CaseFile
from conformance.protocol.wire import Greeting, Job, Report
from conformance.results import Results
from conformance.results.files import to_json
from conformance.results.known_failures import KnownFailuresFile
from mockserver.documents.schemas import json_schema
from mockserver.script.format import schema_text
from mockserver.sweep.reports.file_format import ReportFile
from tools.changes import changes_page
from tools.checks import checks_page
from tools.compatibility import committed_page
from tools.protocol import protocol_page
from tools.specification import specification

ROOT = Path(__file__).parent.parent
_SCHEMAS = {
    "case": CaseFile,
    "greeting": Greeting,
    "job": Job,
    "report": Report,
    "results": Results,
    "known-failures": KnownFailuresFile,
}


def _readme_with_matrix(compatibility: str) -> str:
    """The README repeats the compatibility page's first table."""
    table = next(block for block in compatibility.split("\n\n") if block.startswith("|"))
    before, _, rest = (ROOT / "README.md").read_text(encoding="utf-8").partition("<!-- matrix -->")
    _, end, after = rest.partition("<!-- /matrix -->")
    table = table.replace("](#", "](docs/generated/compatibility.md#")
    return f"{before}<!-- matrix -->\n{table}\n{end}{after}"


def generated_files() -> dict[str, str]:
    files = {
        f"conformance/schemas/{name}.json": to_json(json_schema(shape)) for name, shape in _SCHEMAS.items()
    }
    files["mockserver/script/script.schema.json"] = schema_text()
    files["mockserver/sweep/reports/report.schema.json"] = to_json(json_schema(ReportFile))
    files["docs/generated/changes.md"] = changes_page()
    files["docs/generated/checks.md"] = checks_page()
    files["docs/generated/protocol.md"] = protocol_page()
    files["docs/generated/compatibility.md"] = committed_page()
    files["README.md"] = _readme_with_matrix(files["docs/generated/compatibility.md"])
    return {**files, "docs/generated/specification.md": specification(load_corpus())}


if __name__ == "__main__":
    for name, text in generated_files().items():
        (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
