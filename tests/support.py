"""What several test folders share."""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
NO_EVIDENCE = "CHAT_CONFORMANCE_EVIDENCE is unset; the third-party recordings it names are not distributed"


def evidence_folder():
    folder = os.environ.get("CHAT_CONFORMANCE_EVIDENCE")
    return Path(folder) if folder else None
