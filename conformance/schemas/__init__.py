"""The JSON Schemas of every file and protocol line. `make generate` writes them from the types."""

from pathlib import Path

import mockserver

_FOLDERS = (Path(__file__).parent, Path(mockserver.__file__).parent)


def shipped_schemas() -> dict[str, str]:
    """Each schema's text by file name, the mock's script schema included."""
    suite, mock = _FOLDERS
    paths = {path.name: path for path in sorted(suite.glob("*.json"))}
    paths["script.json"] = next(mock.rglob("script*.json"))
    return {name: path.read_text(encoding="utf-8") for name, path in paths.items()}
