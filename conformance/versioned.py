"""Open a file that users store, whatever its kind, by its format version."""

from typing import TypeVar

from mockserver.documents import Document

FORMAT_VERSION = 1
T = TypeVar("T")


def convert_versioned(document: Document, shape: type[T]) -> T:
    """Checks the version first, so that a newer file is named as such and not blamed for its new keys."""
    version = document.data.get("version") if isinstance(document.data, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise document.error(("version",), newer_format(version))
    return document.convert(shape)


def newer_format(version: int) -> str:
    return f"this has format {version}, and this release reads {FORMAT_VERSION}. Upgrade chat-conformance."
