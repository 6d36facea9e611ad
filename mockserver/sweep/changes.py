"""Every variation and fault, and what a report says of it."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    sent: str
    hosts: str
    advice: str
    needs: str  # what a test's traffic must have for it to be tried
    causes: tuple[str, ...] = ()  # changes that share one tend to show the same bug
    default: bool = True


_REPLY = "a reply"
_CHAT = "a Chat Completions reply"
_STREAM = "a streamed reply"
_CHAT_STREAM = "a Chat Completions stream"
_CHAT_CALL = "a tool call in a Chat Completions stream"
_RESPONSES_STREAM = "a Responses stream"
_PARALLEL = "parallel tool calls in a stream"
_CHAT_PARALLEL = "parallel tool calls in a Chat Completions stream"
_TEXT = "a reply with text"
_CALL = "a tool call with arguments"

_DROPPED = "Any host, when a proxy or a server gives up on a stream."
_CHECK_FINISH = "Treat a stream that ends without a finish reason, or a final event, as a failure."
_CHECK_REASON = "Check the finish reason, or the response's status, before using the text."
_PARSE_STRICTLY = "Parse arguments strictly. If that fails, raise or tell the model; do not run the tool."
_SKIP_EMPTY = "Skip a chunk whose `choices` is empty."

VARIATIONS = {
    "azure": Change(
        "Replies carry content-filter results, and a stream opens with a chunk whose `choices` is empty.",
        "Azure OpenAI.",
        _SKIP_EMPTY,
        _CHAT,
        ("no choices",),
    ),
    "gemini": Change(
        "Tool calls have an empty `id`. In a stream they come whole, with no `index`, and finish as `stop`.",
        "Gemini's OpenAI-compatible endpoint. Ollama has also left `index` out.",
        "Take a fragment that has a name and no index as a new call, and do not rely on its id or finish.",
        _CHAT,
        ("whole calls", "finish with data", "calls stop"),
    ),
    "mistral": Change(
        "All tool calls come whole in one delta, and the last data shares a chunk with the finish reason. "
        "Any reasoning is a part of `content`, which is then a list.",
        "Mistral and xAI. Ollama and Groq also send whole calls.",
        "Read every entry of `tool_calls`, and read a chunk's delta before its finish reason.",
        _CHAT,
        ("whole calls", "finish with data"),
    ),
    "interleave": Change(
        "The fragments of parallel calls alternate, told apart only by their index.",
        "Reported from compatible servers. OpenAI's Chat Completions sends one call after another.",
        "Keep one buffer for each index.",
        _PARALLEL,
    ),
    "null-fields": Change(
        "Keys that OpenAI leaves out are null: `content`, `tool_calls`, a fragment's `id` and `name`.",
        "Servers and gateways that write out every field of their types.",
        "Test a field's value, not whether its key is there.",
        _CHAT,
    ),
    "usage-chunk": Change(
        "The stream ends with a chunk that has the usage and no choices, though none was asked for.",
        "OpenAI, as soon as anything sets `include_usage`, as gateways do.",
        _SKIP_EMPTY,
        "a Chat Completions stream without usage",
        ("no choices",),
    ),
    "repeat-id": Change(
        "Every fragment of a tool call repeats the call's `id`.",
        "Reported from Fireworks and other compatible hosts.",
        "Set the id once. Only a different id starts a new call.",
        _CHAT_CALL,
        ("repeats",),
    ),
    "calls-finish-stop": Change(
        "A reply with tool calls finishes with `stop`, not `tool_calls`.",
        "Gemini and Ollama; OpenAI too, when `tool_choice` names a function.",
        "Run tools when there are calls, whatever the finish reason.",
        "a tool call in Chat Completions",
        ("calls stop",),
    ),
    "reasoning-first": Change(
        "Reasoning comes before the answer: as deltas whose `content` is null, or as the first output item.",
        "DeepSeek and xAI; in the Responses API, OpenAI's reasoning models.",
        "Expect deltas without text, and find output items by their type.",
        "a reply without reasoning (on Responses, from a model that may reason)",
    ),
    "choice-without-delta": Change(
        "One chunk's choice has content-filter results and no `delta`.",
        "Azure OpenAI, with its asynchronous content filter.",
        "Skip a choice that has no delta.",
        _CHAT_STREAM,
    ),
    "keepalive": Change(
        "The stream has a `keepalive` event, whose type does not start with `response.`.",
        "OpenAI, while a response is slow to start.",
        "Ignore events of a type that you do not know.",
        _RESPONSES_STREAM,
    ),
    "no-event-names": Change(
        "Events have no `event:` line. Their type is only in their data.",
        "OpenRouter.",
        "Read an event's type from its data.",
        _RESPONSES_STREAM,
    ),
    "done-line": Change(
        "A Responses stream ends with `data: [DONE]`, which is not JSON.",
        "OpenRouter.",
        "Stop at the final event, or skip `[DONE]`.",
        _RESPONSES_STREAM,
    ),
    "no-space": Change(
        "Lines start with `data:` and no space, as the event-stream standard allows.",
        "Reported from LongCat, and from proxies built on Spring.",
        "Match `data:`, then drop one space if there is one.",
        _STREAM,
    ),
    "no-charset": Change(
        "The content type is `text/event-stream`, with no charset.",
        "OpenRouter and xAI, among others.",
        "Always decode a stream as UTF-8. Left to itself, `requests` takes Latin-1.",
        _STREAM,
    ),
    "comments": Change(
        "Comment lines, which start with a colon, come between the events.",
        "OpenRouter, and proxies that keep a connection alive.",
        "Skip lines that are not `data:`.",
        _STREAM,
    ),
    "crlf": Change(
        "Lines end in CRLF, as the event-stream standard allows.",
        "Perplexity.",
        "Split the stream into lines, not at two line feeds.",
        _STREAM,
    ),
    "split-bytes": Change(
        "The stream arrives in pieces that end inside a line, and inside a character.",
        "Any host: the network decides where a read ends.",
        "Buffer bytes until a line is whole, and only then decode it.",
        _STREAM,
    ),
    # These two break most clients, well-kept frameworks included, so they are tried only when named.
    "repeat-name": Change(
        "Every fragment of a tool call repeats the function's name.",
        "Reported from some compatible hosts.",
        "Set the name once; do not append to it.",
        _CHAT_CALL,
        ("repeats",),
        default=False,
    ),
    "index-zero": Change(
        "Parallel calls all have the index 0, and differ only in their ids.",
        "Reported from Ollama.",
        "Start a new call at each new id.",
        _CHAT_PARALLEL,
        default=False,
    ),
}

# Worst first: a tool that runs on a wrong value, then work that is lost, then text that is.
FAULTS = {
    "cut-arguments": Change(
        "The stream ends inside a value of a call's arguments, with no error and no finish.",
        _DROPPED,
        f"{_CHECK_FINISH} {_PARSE_STRICTLY}",
        "a streamed tool call with arguments",
        ("arguments",),
    ),
    "length-arguments": Change(
        "The token limit is reached inside a value of a call's arguments.",
        "Every host.",
        _PARSE_STRICTLY,
        _CALL,
        ("arguments",),
    ),
    "broken-arguments": Change(
        "A call finishes as usual, but its arguments stop inside a value, so they are not JSON.",
        "Any model, unless the tool is strict.",
        _PARSE_STRICTLY,
        _CALL,
        ("arguments",),
    ),
    "cut-between-calls": Change(
        "The stream ends after the first of several tool calls, with no error and no finish.",
        _DROPPED,
        _CHECK_FINISH,
        _PARALLEL,
        ("cut",),
    ),
    "cut-text": Change(
        "The stream ends halfway through the text, with no error and no finish.",
        _DROPPED,
        _CHECK_FINISH,
        "streamed text",
        ("cut",),
    ),
    "error-event": Change(
        "Halfway through the text comes an error event, though the status was 200.",
        "OpenAI, OpenRouter and Groq, when a model fails part way.",
        "Look for an error in every event.",
        "streamed text",
    ),
    "rate-limit": Change(
        "The request gets a 429, with `retry-after`.",
        "Every host.",
        "Check the status before reading the body, then retry or raise.",
        _REPLY,
    ),
    "length-text": Change(
        "The token limit is reached halfway through the text.",
        "Every host.",
        _CHECK_REASON,
        _TEXT,
        ("finish reason",),
    ),
    "content-filter": Change(
        "A content filter stops the text halfway.",
        "Azure OpenAI and OpenAI.",
        _CHECK_REASON,
        _TEXT,
        ("finish reason",),
    ),
    "refusal": Change(
        "The model refuses. Its words are in `refusal`, and there is no text.",
        "OpenAI. It has been seen only where structured output was asked for.",
        "Show the refusal, or raise.",
        _TEXT,
    ),
}

CHANGES = VARIATIONS | FAULTS
DEFAULTS = [name for name, change in CHANGES.items() if change.default]
_GROUPS = {
    "all": list(CHANGES),
    "variations": [name for name in DEFAULTS if name in VARIATIONS],
    "faults": list(FAULTS),
}


def names_in(given: str | Iterable[str]) -> list[str]:
    """Names and groups, with commas or spaces between them. Raises ValueError."""
    text = given if isinstance(given, str) else " ".join(map(str, given))
    names = []
    for word in text.replace(",", " ").split():
        if word not in CHANGES and word not in _GROUPS:
            known = [*CHANGES, *_GROUPS]
            near = difflib.get_close_matches(word.lower(), known, 1)
            hint = f"Did you mean '{near[0]}'?" if near else f"Choose from: {', '.join(known)}."
            raise ValueError(f"the sweep has no variation or fault '{word}'. {hint}")
        names += _GROUPS.get(word, [word])
    return names


def chosen(only: list[str], skip: list[str]) -> list[str]:
    """Raises ValueError."""
    wanted = set(names_in(only) if only else DEFAULTS) - set(names_in(skip))
    if not wanted:
        raise ValueError("the sweep has nothing left to try: every variation and fault is skipped.")
    return [name for name in CHANGES if name in wanted]
