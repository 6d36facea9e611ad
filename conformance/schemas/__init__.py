"""The JSON Schemas of every file and protocol line. `make generate` writes them from the types."""

from pathlib import Path

import mockserver

SCRIPT_SCHEMA = Path(mockserver.__file__).parent / "script" / "script.schema.json"


def shipped_schemas() -> dict[str, str]:
    """Each schema's text by file name, the mock's script schema included."""
    paths = {path.name: path for path in Path(__file__).parent.glob("*.json")} | {
        "script.json": SCRIPT_SCHEMA
    }
    return {name: path.read_text(encoding="utf-8") for name, path in paths.items()}
