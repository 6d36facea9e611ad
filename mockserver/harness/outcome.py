"""What a mount holds against a test, or a command, that has ended."""

from typing import NamedTuple

from mockserver.harness.mounting import JudgedMount
from mockserver.warnings import MockWarning, NoRequestWarning, ReplyWarning, UnusedReplyWarning

_LISTED = 20
_NO_REQUEST = (
    "no request reached the script. If a model was called, something else answered: another mock, a cache, "
    "or the real API, through a client that did not take the mock's base URL."
)
_INTENDED = "If that is on purpose, add 'intended: true' to the reply."


class Verdict(NamedTuple):
    failures: list[str]
    warnings: list[MockWarning]


def verdict(mount: JudgedMount, *, passed: bool, allow_unused: bool = False) -> Verdict:
    """A test that stopped early leaves replies unused, and saying so would only hide the cause."""
    faults: list[MockWarning] = [
        ReplyWarning(f"{line} {_INTENDED}" if line.endswith(".") else line)
        for line in dict.fromkeys(mount.warnings)
    ]
    unused = []
    if passed and not allow_unused:
        unused = [f"never given: {reply}" for reply in mount.unused_replies[:_LISTED]]
        if replaced := ", ".join(mount.replaced_replies[:_LISTED]):
            message = f"load() replaced a script with replies that were never given: {replaced}"
            faults.append(UnusedReplyWarning(message))
        if mount.expects_request and not mount.request_count:
            faults.append(NoRequestWarning(_NO_REQUEST))
    if not mount.strict:
        return Verdict([], faults)
    return Verdict([*mount.problems, *mount.script_warnings, *map(str, faults), *unused], [])
