"""YAML and JSON files as users save them, with mistakes reported by file and line."""

from mockserver.documents.document import Document, parse_json, read_document
from mockserver.documents.errors import DocumentError, did_you_mean

__all__ = ["Document", "DocumentError", "did_you_mean", "parse_json", "read_document"]
