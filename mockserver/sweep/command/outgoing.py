"""What a rerun's processes send elsewhere than to the model or to their output, such as to a database.

The modules in `preload/` append it to a file, one JSON object to a line.
"""

import os
import re
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mockserver.apis import api_for
from mockserver.core.exchange import parse_body
from mockserver.sweep.files import unwatched
from mockserver.sweep.observations import Observation
from mockserver.sweep.values import Value, text_in, without_levels

PRELOADS = Path(__file__).parent / "preload"

_COMPARED_BYTES = 1 << 20
_REQUEST_LINE = re.compile(r"([A-Z]+) ([^\s?]+)\S* HTTP/")


class Outgoing:
    def __enter__(self) -> "Outgoing":
        self._notes = ""
        return self

    def __exit__(self, *_: object) -> None:
        if self._notes:
            with unwatched(), suppress(OSError):
                Path(self._notes).unlink()

    def variables(self, usual: Mapping[str, str]) -> dict[str, str]:
        if not self._notes:
            with unwatched(), tempfile.NamedTemporaryFile(prefix="chat-mock-", delete=False) as notes:
                self._notes = notes.name
        path = os.pathsep.join(filter(None, [str(PRELOADS), usual.get("PYTHONPATH")]))
        return {"CHAT_MOCK_OUTGOING": self._notes, "PYTHONPATH": path}

    def add_to(self, seen: Observation) -> None:
        to_models, starts = set(), dict[Path, int]()
        lines = Path(self._notes).read_bytes().splitlines() if self._notes else []
        for note in filter(None, map(parse_body, lines)):
            if "native" in note:
                seen.unseen = f"It loads {note['native']}, and we cannot see what it sends through that."
            elif "file" in note:
                starts.setdefault(Path(note["file"]), note["start"])
            elif (asked := _REQUEST_LINE.match(note["data"])) and api_for(*asked.groups()):
                to_models.add(note["connection"])
            elif note.get("connection") not in to_models:
                # Each line is also compared whole, as a status is, since a store's flag may be a 0 or a 1.
                for line in note["data"].splitlines():
                    seen.effects += [Value("data", line), Value("", line, is_number=True)]
        for path, start in starts.items():
            if path.is_file():
                with suppress(OSError), path.open("rb") as file:
                    file.seek(start)
                    text = text_in(file.read(_COMPARED_BYTES))
                    seen.effects.append(Value("a file", without_levels(text)))
