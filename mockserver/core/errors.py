"""The mock's own errors. Each has a code that starts with `mock_`."""

import msgspec

from mockserver.core.exchange import Answer, Outcome


def mock_error(
    status: int,
    code: str,
    message: str,
    *,
    outcome: Outcome = "rejected",
    source: str | None = None,
    field: str | None = None,
) -> Answer:
    """An error of the mock's own, in OpenAI's shape so that every client shows it."""
    message = message.encode(errors="backslashreplace").decode()
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    body = msgspec.json.format(msgspec.json.encode({"error": error}), indent=2) + b"\n"
    headers = [(b"content-type", b"application/json")]
    return Answer(status, headers, [(0, body)], outcome=outcome, detail=message, source=source, field=field)


def no_match(message: str, source: str | None = None, field: str | None = None) -> Answer:
    """A 400, because SDKs would retry a 5xx."""
    return mock_error(400, "mock_no_match", message, outcome="unmatched", source=source, field=field)
