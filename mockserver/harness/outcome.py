"""What a mount holds against a test that has ended."""

from mockserver.in_process import Mount

_LISTED = 20


def failures(mount: Mount, *, count_unused: bool) -> list[str]:
    """A test that stopped early leaves replies unused, and counting those would only hide the cause."""
    unused = mount.unused_replies if count_unused else []
    return [*mount.problems, *(f"never given: {reply}" for reply in unused[:_LISTED])]


def request_count(mount: Mount) -> int:
    return mount._mounted.journal.count


def saw_no_request(mount: Mount) -> bool:
    """Whether its script waited in vain, which is how a client that bypasses the mock shows."""
    return mount._loaded and not request_count(mount)


def problems_since(mount: Mount, count: int) -> list[str]:
    """For a mount that outlives the test: the problems after its first `count` requests."""
    entries = mount._mounted.journal.entries(count)
    return [entry.summary() for entry in entries if entry.outcome != "answered"][:_LISTED]
