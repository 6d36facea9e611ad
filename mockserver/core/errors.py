"""What goes wrong in the mock itself, whichever API was asked."""

from collections.abc import Callable

from mockserver.core.exchange import Answer, Outcome


class BadReply(Exception):
    """The scripted reply cannot answer this request. The text continues "The reply of RULE ..."."""


def error_answer(
    envelope: Callable[[int, str, str], bytes],
    status: int,
    code: str,
    message: str,
    outcome: Outcome,
    source: str | None = None,
    field: str | None = None,
) -> Answer:
    """An error of the mock's own, in a vendor's envelope."""
    message = message.encode(errors="backslashreplace").decode()
    headers, body = [(b"content-type", b"application/json")], envelope(status, code, message)
    return Answer(status, headers, [(0, body)], outcome=outcome, detail=message, source=source, field=field)
