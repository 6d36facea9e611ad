"""How each mocking library says that it has no reply for a request."""

from traceback import walk_tb

_ERROR_NAMES = ("CannotOverwriteExistingCassetteException", "AllMockedAssertionError", "NoMockAddress")
_MESSAGES = ("No response can be found for", "Connection refused by Responses", "Connection refused: ")


def is_miss(error: BaseException) -> bool:
    """In the order above: VCR.py, respx, requests-mock; pytest-httpx, responses, aioresponses."""
    return type(error).__name__ in _ERROR_NAMES or str(error).startswith(_MESSAGES)


def withdraw(miss: BaseException) -> None:
    """pytest-httpx fails a test at its end for each miss, and should not for one that we answer."""
    for frame, _ in walk_tb(miss.__traceback__):
        missed = getattr(frame.f_locals.get("self"), "__dict__", {}).get("_requests_not_matched", [])
        missed[:] = [request for request in missed if request is not frame.f_locals.get("request")]
