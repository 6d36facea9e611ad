"""Whether the real API would refuse a request that someone else's mock took."""

from functools import cache
from urllib.parse import urlsplit

from mockserver.apis import CHECK_NAMES, Reader, dialect_at, vendor_for
from mockserver.core.change import HttpReply
from mockserver.core.exchange import Answer, Request
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import Script, read_script
from mockserver.sweep.findings import Result, is_on_this_machine
from mockserver.sweep.places import Place


def refused(
    test: str, api: Reader, request: Request, url: str, reply: HttpReply, place: Place | None
) -> Result | None:
    """A result only if the refusal is certain. A test whose mock answers with an error expects one."""
    if reply.status != 200 or (answer := certain_refusal(request, url)) is None:
        return None
    reason = f"The real API would refuse this request: {answer.detail}"
    return Result(test, "", "refused", reason, api.name, url, place, title=answer.source or "")


def certain_refusal(request: Request, url: str) -> Answer | None:
    vendor, host = vendor_for(request), dialect_at(urlsplit(url).netloc.rpartition("@")[2])
    if host not in vendor.dialects and (host or not is_on_this_machine(url)):
        return None
    checks = vendor.certain_checks(request, host)
    answer = ScriptResponder(_script(host or vendor.dialects[0], checks)).respond(request) if checks else None
    return (
        answer
        if isinstance(answer, Answer) and answer.outcome == "rejected" and answer.source in checks
        else None
    )


@cache
def _script(host: str, checks: frozenset[str]) -> Script:
    return read_script({"host": host, "checks": {name: name in checks for name in CHECK_NAMES}})
