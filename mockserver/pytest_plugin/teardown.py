"""What a test is told when it ends: failures, warnings, and its conversation if it failed."""

import warnings
from collections.abc import Sequence
from typing import NoReturn

import pytest

from mockserver.harness.conversation import conversation
from mockserver.harness.outcome import left_behind, never_given, reply_warnings, request_count, saw_no_request
from mockserver.in_process import Mount
from mockserver.terminal import printable
from mockserver.warnings import MockWarning, NoRequestWarning, ReplyWarning, UnusedReplyWarning

_TITLE = "chat_mock conversation"
_OPT_OUT = "If this is intended, use @pytest.mark.chat_mock(strict=False), or set chat_mock.strict = False."
_NO_REQUEST = "No request reached this test's script. If the test called a model, the call went elsewhere. "
_MADE_EARLY = (
    "A client made at import time reads the environment too early: "
    "set chat_mock_session = true in pytest's configuration."
)
_URL_REPLACED = "chat_mock_session = true is set, but other code replaced OPENAI_BASE_URL afterwards."
_NO_SCRIPT = "This test has no script. Give it @pytest.mark.chat_mock(...), or the chat_mock fixture."
_OUTSIDE = (
    "These requests were made outside any test: at import, in a fixture wider than a test, or by a thread "
    "that outlived one. Answer them with chat_mock_server.load(...), or set chat_mock_server.strict = False."
)


def no_request_hint(session_intact: bool | None) -> str | None:
    """None stands for no session. With an intact one, no client can have missed the mock by its timing."""
    return {None: _NO_REQUEST + _MADE_EARLY, False: _NO_REQUEST + _URL_REPLACED}.get(session_intact)


def watch_loads(mount: Mount) -> list[str]:
    """A list that gains a line whenever `load` forgets replies."""
    lines: list[str] = []
    own_script = False  # the marker's is a default, which a test may replace before its first request

    def note() -> None:
        nonlocal own_script
        if own_script or request_count(mount):
            lines.extend(left_behind(mount))
        own_script = True

    mount._before_load = note
    return lines


def judge(
    item: pytest.Item, mount: Mount, *, count_unused: bool, forgotten: list[str], hint: str | None
) -> None:
    doubts: list[MockWarning] = [ReplyWarning(printable(line)) for line in reply_warnings(mount)]
    if hint and saw_no_request(mount):
        doubts.append(NoRequestWarning(hint))
    if count_unused and mount.strict:
        doubts += [UnusedReplyWarning(printable(line)) for line in forgotten]
    lines = mount.problems + (never_given(mount) if count_unused else []) if mount.strict else []
    advice = [_OPT_OUT] if lines else []
    for doubt in doubts:
        try:
            warnings.warn_explicit(doubt, type(doubt), str(item.path), (item.location[1] or 0) + 1)
        except MockWarning:  # a filter has made it an error
            lines.append(f"{type(doubt).__name__}: {doubt}")
    if lines:
        fail(lines, advice)


def show_conversation(report: pytest.TestReport, mount: Mount) -> None:
    if not (text := conversation(mount)):
        return
    # Part of the failure itself where possible, so that --show-capture=no and JUnit files keep it.
    if add_section := getattr(report.longrepr, "addsection", None):
        add_section(_TITLE, text)
    else:
        report.sections.append((_TITLE, text))


def fail_without_script(problems: list[str]) -> NoReturn:
    fail(problems, [_NO_SCRIPT])


def report_strays(item: pytest.Item, report: pytest.TestReport, problems: list[str]) -> None:
    """Written into the report, since an xfail marker would excuse an exception."""
    call = pytest.CallInfo.from_call(lambda: fail(problems, [_OUTSIDE]), "teardown")
    if report.failed:
        report.sections.append(("chat_mock", "\n".join([*map(printable, problems), _OUTSIDE])))
    elif call.excinfo:
        report.outcome, report.longrepr = "failed", item.repr_failure(call.excinfo)
        vars(report).pop("wasxfail", None)


def fail(lines: list[str], advice: Sequence[str] = ()) -> NoReturn:
    """pytest's summary shows only the first line, so that has the first cause."""
    pytest.fail(printable("\n".join(["chat_mock: " + "\n  ".join(lines), *advice])), pytrace=False)
