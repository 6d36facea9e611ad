"""The cases and requirements: their file format, loading and selection."""

from conformance.corpus.case import Case
from conformance.corpus.file_format import Requirement
from conformance.corpus.loading import Corpus, load_corpus
from conformance.corpus.selection import select

__all__ = ["Case", "Corpus", "Requirement", "load_corpus", "select"]
