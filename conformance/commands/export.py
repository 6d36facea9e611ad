"""Write the cases as JSON, with the schemas and the function catalogue, for use in another test framework.

example:
  chat-conformance export exported
"""

import argparse
from pathlib import Path

from conformance.commands import options
from conformance.corpus import load_corpus, select
from conformance.results.files import to_json
from conformance.schemas import shipped_schemas
from conformance.versioned import FORMAT_VERSION


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    options.add_selection(parser)


def execute(arguments: argparse.Namespace) -> int:
    corpus = load_corpus(arguments.cases)
    cases = select(corpus, arguments.suite, arguments.case)
    files: dict[str, dict[str, object]] = {f"{case.id}.json": {"cases": [case]} for case in cases}
    files["requirements.json"] = {"requirements": list(corpus.requirements.values()), "topics": corpus.topics}
    for name, content in files.items():
        options.write_file(arguments.folder / "cases" / name, to_json({"version": FORMAT_VERSION, **content}))
    for name, text in shipped_schemas().items():
        options.write_file(arguments.folder / "schemas" / name, text)
    # Imported here, since pydantic would slow the start of every other command.
    from conformance.adapters.catalogue import described

    options.write_file(
        arguments.folder / "catalogue.json", to_json({"version": FORMAT_VERSION, **described()})
    )
    print(f"Wrote {len(cases)} cases, the schemas and the catalogue to {arguments.folder}")
    return 0
