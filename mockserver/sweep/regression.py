"""A script that gives the replies of one run again, so that a finding can be kept as a test."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from mockserver.apis import CHECK_NAMES, Api
from mockserver.cassettes.yaml_text import readable, to_yaml
from mockserver.core.change import HttpReply
from mockserver.core.event_stream import events_in
from mockserver.core.exchange import Ending, Request, parse_body
from mockserver.redaction import redact, redact_body
from mockserver.sweep.findings import Result, host_of
from mockserver.sweep.scrubbing import scrubber_for

_KEPT_HEADERS = (b"content-type", b"retry-after")  # Others may name an account.
_FAULTS = {Ending.DISCONNECT: "disconnect_after", Ending.HANG: "hang_after"}
_MAY_VARY = re.compile(r"\d")  # a time, a date or an id


def script_for(exchanges: Sequence[tuple[Api, Request, HttpReply]], refusal: Result | None = None) -> str:
    """The replies are exact, since a bug may turn on any byte.

    The checks are off, as another mock may have taken what ours would not. That of `refusal` stays on.
    """
    settings: dict[str, Any] = {"checks": False}
    if refusal:
        settings = {"host": host_of(refusal), "checks": {name: name == refusal.title for name in CHECK_NAMES}}
    by_question: dict[str | None, list[Any]] = {}
    for api, request, reply in exchanges:
        by_question.setdefault(_question(api, request), []).append(_exact(request, reply))
    if len(by_question) == 1:
        return to_yaml(settings | {"replies": by_question.popitem()[1]})
    # Requests that are made side by side come in any order, so each question gets a rule.
    rest = {"replies": by_question.pop(None)} if None in by_question else {}
    rules = [{"when": {"user": question}, "replies": replies} for question, replies in by_question.items()]
    return to_yaml(settings | {"rules": rules} | rest)


def _question(api: Api, request: Request) -> str | None:
    """The user's last words, if a later run is sure to send the same and they hold no secret."""
    turns = [turn for turn in api.transcript(request.body) if turn.role == "user"]
    text = turns[-1].text if turns and not turns[-1].attachments else ""
    return text if text and not _MAY_VARY.search(text) and redact(text) == text else None


def _exact(request: Request, reply: HttpReply) -> dict[str, Any]:
    headers = {name.lower(): value for name, value in reply.headers if name.lower() in _KEPT_HEADERS}
    form: dict[str, Any] = {} if reply.status == 200 else {"status": reply.status}
    if headers:
        form["headers"] = {name.decode(): value.decode("latin-1") for name, value in headers.items()}
    if reply.ending in _FAULTS:
        form["fault"] = {_FAULTS[reply.ending]: 1}
    if reply.splits:
        form["variations"] = ["split-bytes"]
    return form | {"raw": readable(_redacted(scrubber_for(request).across_events(reply.body)))}


def _redacted(body: bytes) -> bytes:
    """A reply may repeat the request's tools, with their credentials."""
    if parse_body(body) is not None:
        return msgspec.json.format(redact_body(body), indent=2)
    events = events_in(body)
    return redact(b"".join(each.raw.replace(each.data, redact_body(each.data)) for each in events))
