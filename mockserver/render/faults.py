"""What a fault leaves of a stream or a plain body."""

from mockserver.script.format import Fault
from mockserver.wire.exchange import Ending


def break_stream(events: list[bytes], done: list[bytes], fault: Fault, error: bytes) -> list[bytes]:
    if fault.malformed_after is not None:
        at = fault.malformed_after
        return [
            *events[:at],
            b'data: {"id":"chatcmpl-broken","choices":[{"delta":{"con\n\n',
            *events[at:],
            *done,
        ]
    if fault.error_after is not None:
        return [*events[: fault.error_after], error]
    counts = (fault.disconnect_after, fault.end_after, fault.hang_after, 0)
    return events[: next(count for count in counts if count is not None)]


def break_body(body: bytes) -> bytes:
    """Half of the body, cut after a comma so that no slot and no character is cut in two."""
    middle = len(body) // 2
    return body[: body.rfind(b",", 0, middle) + 1 or min(middle, 1)]


def ending_of(fault: Fault | None) -> Ending:
    if fault and fault.disconnect_after is not None:
        return Ending.DISCONNECT
    return Ending.HANG if fault and fault.hang_after is not None else Ending.COMPLETE
