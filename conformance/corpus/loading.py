"""Read case files into one corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from conformance.corpus.case import Case, suite_of
from conformance.corpus.expansion import expand, mistakes, with_defaults
from conformance.corpus.file_format import CaseFile, Requirement
from conformance.errors import NothingMeasured, unknown
from conformance.versioned import convert_versioned
from mockserver.documents import Document, read_document

BUNDLED = Path(__file__).parent.parent / "cases"
_SUFFIXES = (".yaml", ".yml", ".json")


@dataclass
class Corpus:
    """Cases by suite, and then in file order. `own_ids` are those read from the user's folders."""

    by_id: dict[str, Case] = field(default_factory=dict)
    requirements: dict[str, Requirement] = field(default_factory=dict)
    topics: dict[str, str] = field(default_factory=dict)
    own_ids: set[str] = field(default_factory=set)

    @property
    def cases(self) -> list[Case]:
        suites = list(dict.fromkeys(map(suite_of, self.by_id)))
        return sorted(self.by_id.values(), key=lambda case: suites.index(suite_of(case.id)))

    def case(self, case_id: str) -> Case:
        if case_id not in self.by_id:
            raise NothingMeasured(unknown("case", case_id, self.by_id))
        return self.by_id[case_id]

    def read(self, location: Path) -> set[str]:
        """Add a file, or every file below a folder. Returns the ids of the cases there."""
        documents = [read_document(path) for path in _case_files(location)]
        files = [(document, convert_versioned(document, CaseFile)) for document in documents]
        for document, file in files:
            self._add_requirements(document, file)
            self.topics |= file.topics
        return {case_id for document, file in files for case_id in self._add_cases(document, file)}

    def _add_requirements(self, document: Document, file: CaseFile) -> None:
        for index, requirement in enumerate(file.requirements):
            if self.requirements.setdefault(requirement.id, requirement) != requirement:
                raise document.error(("requirements", index, "id"), f"{requirement.id} is already defined")

    def _add_cases(self, document: Document, file: CaseFile) -> Iterable[str]:
        for index, entry in enumerate(file.cases):
            fields = with_defaults(entry, file.defaults)
            uncatalogued = (
                (("requirements", position), unknown("requirement", cited, self.requirements))
                for position, cited in enumerate(fields.get("requirements", ()))
                if cited not in self.requirements
            )
            for place, message in (*mistakes(fields), *uncatalogued):
                inherited = place and place[0] not in document.data["cases"][index]
                raise document.error(("defaults", *place) if inherited else ("cases", index, *place), message)
            for case in expand(fields):
                # An unchanged copy, such as an exported case, is the same case.
                if self.by_id.setdefault(case.id, case) != case:
                    raise document.error(("cases", index, "id"), f"another case has the id {case.id}")
                yield case.id


def _case_files(location: Path) -> list[Path]:
    if not location.is_dir():
        return [location]
    return sorted(
        path
        for path in location.rglob("*")
        if path.suffix.lower() in _SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(location).parts)
    )


def load_corpus(own: Sequence[Path] = ()) -> Corpus:
    """The bundled cases, and those in the `own` files and folders."""
    corpus = Corpus()
    corpus.read(BUNDLED)
    for location in own:
        found = corpus.read(location)
        if not found:
            raise NothingMeasured(f"{location} holds no cases (they go in {', '.join(_SUFFIXES)} files)")
        corpus.own_ids |= found
    return corpus
