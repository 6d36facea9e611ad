"""What is known about OpenAI's models, as one table. A name that is not in it has no quirks."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

Feature = Literal[
    "stop",
    "temperature",
    "top_p",
    "logprobs",
    "system",
    "audio",
    "images",
    "json_format",
    "reasoning_effort",
    "web_search",
]

_LONGEST_NAME = 256
_DATE = re.compile(r"-(\d{4}-\d\d-\d\d|\d{4})$")


@dataclass(frozen=True)
class Model:
    # What it takes.
    reasoning: bool = False  # A reasoning model refuses `max_tokens`.
    refuses: tuple[Feature, ...] = ()
    refuses_while_reasoning: tuple[Feature, ...] = ()  # unless the effort is `none`
    only_on: Literal["completions", "responses"] | None = None  # It is not served on Chat Completions.
    efforts: tuple[str, ...] = ()  # the reasoning efforts that it takes, where they are known
    output_limit: int | None = None
    refuses_tools: Literal["with_effort", "by_default"] | None = None  # on Chat Completions, while it reasons
    # How it replies.
    date: str | None = None  # of the snapshot that answers to the bare name
    logprobs_key: bool = True
    fingerprint: str | None = "fp_5c0d41e7a9"
    # From the name that was asked for.
    name: str = ""
    family: str = ""  # the name without its date, or empty for an unknown model
    snapshot: str = ""  # the name that a reply carries

    def refused_at(self, effort: str | None) -> tuple[Feature, ...]:
        return self.refuses if effort == "none" else self.refuses + self.refuses_while_reasoning

    def lacks_effort(self, effort: str | None) -> bool:
        return bool(effort and self.efforts and effort not in self.efforts)


_PLAIN = Model()
_GPT_4 = Model(refuses=("reasoning_effort", "web_search"))
_GPT_4O = replace(_GPT_4, output_limit=16_384)
_O_SERIES = Model(reasoning=True, logprobs_key=False)
_REASONING = replace(_O_SERIES, fingerprint=None)
_GPT_5 = replace(
    _REASONING, refuses=("stop", "temperature", "top_p", "audio", "web_search"), date="2025-08-07"
)
_GPT_6 = replace(_REASONING, refuses_tools="by_default")
_GPT_5_6 = replace(_GPT_6, refuses=("stop",), refuses_while_reasoning=("temperature", "top_p", "logprobs"))
_AUDIO = Model(logprobs_key=False)

# Models with the same quirks share a row. A quirk on which reports conflict is left out, such as
# `temperature` from gpt-5.1 to gpt-5.5.
_ROWS = {
    "gpt-3.5-turbo": replace(_GPT_4, date="0125", fingerprint=None),
    "gpt-4": replace(_GPT_4, date="0613", fingerprint=None),
    "gpt-4o": replace(_GPT_4O, date="2024-08-06"),
    "gpt-4o-mini": replace(_GPT_4O, date="2024-07-18"),
    "gpt-4.1 gpt-4.1-mini gpt-4.1-nano": replace(_GPT_4, date="2025-04-14"),
    "gpt-5 gpt-5-mini gpt-5-nano": _GPT_5,
    "gpt-5.1 gpt-5.2": replace(_REASONING, refuses=("stop",)),
    "gpt-5.4 gpt-5.4-mini gpt-5.4-nano gpt-5.5": replace(_REASONING, refuses_tools="with_effort"),
    "gpt-5.6 gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna": _GPT_5_6,
    "gpt-6-astra gpt-6.2-astra gpt-6.3-astra gpt-6-luna": _GPT_6,
    "gpt-6-sol gpt-6.1-sol gpt-6.2-sol gpt-6.1-terra": _GPT_6,
    "gpt-5.1-mini gpt-5.3 gpt-5.2-pro gpt-5.4-pro gpt-5.5-pro": _REASONING,
    "gpt-5-pro gpt-5-codex": replace(_REASONING, only_on="responses"),
    "gpt-5.1-codex gpt-5.1-codex-max codex-mini-latest": _REASONING,
    "o1 o1-preview": replace(_O_SERIES, refuses=("temperature",)),
    "o1-mini": replace(_O_SERIES, refuses=("stop", "temperature", "system")),
    "o3": replace(_O_SERIES, refuses=("stop", "temperature")),
    "o3-mini": replace(_O_SERIES, refuses=("web_search",), date="2025-01-31"),
    "o4-mini": replace(_REASONING, refuses=("stop", "temperature"), efforts=("low", "medium", "high")),
    "o1-pro o3-pro o3-deep-research o4-mini-deep-research": replace(_O_SERIES, only_on="responses"),
    "gpt-4o-search-preview gpt-4o-mini-search-preview": Model(logprobs_key=False, fingerprint=""),
    "gpt-4o-audio-preview gpt-4o-mini-audio-preview gpt-audio-mini": _AUDIO,
    "gpt-audio": replace(_AUDIO, refuses=("images", "json_format", "logprobs")),
    "gpt-3.5-turbo-instruct": Model(only_on="completions"),
    # Too little is known of the rest to refuse anything.
    "gpt-3.5-turbo-16k gpt-5-chat-latest": Model(fingerprint=None),
    "gpt-5.1-chat-latest gpt-5.2-chat-latest gpt-5.3-chat-latest gpt-5.6-cyber": Model(fingerprint=None),
    "gpt-4-32k gpt-4-turbo gpt-4-turbo-preview gpt-4-0125-preview gpt-4-1106-preview": _PLAIN,
    "gpt-4-vision-preview chatgpt-4o-latest computer-use-preview": _PLAIN,
    "gpt-daybreak-blue-latest gpt-daybreak-red-latest gpt-6-cyber": _PLAIN,
    "gpt-rosalind-research gpt-6-rosalind": _PLAIN,
    "gpt-6.2-astra-law gpt-6.3-astra-law gpt-6-astra-healthcare gpt-6.2-astra-healthcare": _PLAIN,
    "gpt-6.3-astra-healthcare gpt-6.1-sol-healthcare gpt-6.2-sol-healthcare": _PLAIN,
    "gpt-6.1-terra-healthcare gpt-6-luna-healthcare": _PLAIN,
}
MODELS = {family: model for families, model in _ROWS.items() for family in families.split()}
SNAPSHOTS = {family: model.date for family, model in MODELS.items() if model.date}


def model_named(name: str) -> Model:
    return _model(name[:_LONGEST_NAME])


@lru_cache(maxsize=256)
def _model(name: str) -> Model:
    family = _DATE.sub("", name)
    snapshot = f"{name}-{SNAPSHOTS[name]}" if name in SNAPSHOTS else name
    if family not in MODELS:
        return Model(name=name, snapshot=snapshot)
    return replace(MODELS[family], name=name, family=family, snapshot=snapshot)
