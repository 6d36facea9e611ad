"""What is known about OpenAI's models. A name that is not known has no quirks."""

import re
from dataclasses import dataclass
from functools import lru_cache

SNAPSHOTS = {
    "gpt-3.5-turbo": "0125",
    "gpt-4": "0613",
    "gpt-4o": "2024-08-06",
    "gpt-4o-mini": "2024-07-18",
    "gpt-4.1": "2025-04-14",
    "gpt-4.1-mini": "2025-04-14",
    "gpt-4.1-nano": "2025-04-14",
    "gpt-5": "2025-08-07",
    "gpt-5-mini": "2025-08-07",
    "gpt-5-nano": "2025-08-07",
    "o3-mini": "2025-01-31",
}
_LONGEST_NAME = 256
_DATE = re.compile(r"-(\d{4}-\d\d-\d\d|\d{4})$")
_REASONING = re.compile(r"(o[134]|gpt-5(\.\d+)?)(-mini|-nano|-preview|-pro)?")


@dataclass(frozen=True)
class Model:
    name: str
    family: str  # the name without its date
    snapshot: str  # the name that a reply carries
    reasoning: bool
    logprobs_key: bool
    fingerprint: str | None


def model_named(name: str) -> Model:
    return _model(name[:_LONGEST_NAME])


@lru_cache(maxsize=256)
def _model(name: str) -> Model:
    family = _DATE.sub("", name)
    reasoning = bool(_REASONING.fullmatch(family))
    fingerprint: str | None = "fp_5c0d41e7a9"
    if "search-preview" in family:
        fingerprint = ""
    elif family.startswith(("gpt-5", "o4", "gpt-3.5")) or family == "gpt-4":
        fingerprint = None
    return Model(
        name=name,
        family=family,
        snapshot=f"{name}-{SNAPSHOTS[name]}" if name in SNAPSHOTS else name,
        reasoning=reasoning,
        logprobs_key=not (reasoning or "search-preview" in family or "-audio" in family),
        fingerprint=fingerprint,
    )
