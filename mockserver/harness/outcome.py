"""What a mount holds against a test that has ended."""

from mockserver.in_process import Mount

_LISTED = 20


def never_given(mount: Mount) -> list[str]:
    return [f"never given: {reply}" for reply in mount.unused_replies[:_LISTED]]


def left_behind(mount: Mount) -> list[str]:
    """What loading another script now would forget."""
    unused = ", ".join(mount.unused_replies[:_LISTED])
    return [f"load() replaced a script with replies that were never given: {unused}"] if unused else []


def reply_warnings(mount: Mount) -> list[str]:
    """Each once, however often its reply was served."""
    advice = "If that is on purpose, add 'intended: true' to the reply."
    return [f"{line} {advice}" if line.endswith(".") else line for line in dict.fromkeys(mount.warnings)]


def request_count(mount: Mount) -> int:
    return mount._mounted.journal.count


def saw_no_request(mount: Mount) -> bool:
    """Whether its script waited in vain, which is how a client that bypasses the mock shows."""
    return mount._loaded and not request_count(mount)


def problems_since(mount: Mount, count: int) -> list[str]:
    """For a mount that outlives the test: the problems after its first `count` requests."""
    entries = mount._mounted.journal.entries(count)
    return [entry.summary() for entry in entries if entry.outcome != "answered"][:_LISTED]
