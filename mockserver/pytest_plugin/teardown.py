"""What a test is told when it ends: failures, warnings, and its conversation if it failed."""

import warnings
from typing import NoReturn

import pytest

from mockserver.harness.conversation import conversation
from mockserver.harness.outcome import never_given, reply_warnings, saw_no_request
from mockserver.in_process import Mount
from mockserver.terminal import printable
from mockserver.warnings import MockWarning, NoRequestWarning, ReplyWarning

_TITLE = "chat_mock conversation"
_OPT_OUT = "If this is intended, use @pytest.mark.chat_mock(strict=False), or set chat_mock.strict = False."
_NO_REQUEST = "No request reached this test's script. If the test called a model, the call went elsewhere. "
_MADE_EARLY = (
    "A client made at import time reads the environment too early: "
    "set chat_mock_session = true in pytest's configuration."
)
_URL_REPLACED = "chat_mock_session = true is set, but other code replaced OPENAI_BASE_URL afterwards."
_NO_SCRIPT = "This test has no script. Give it @pytest.mark.chat_mock(...), or the chat_mock fixture."


def no_request_hint(session_intact: bool | None) -> str | None:
    """None stands for no session. With an intact one, no client can have missed the mock by its timing."""
    return {None: _NO_REQUEST + _MADE_EARLY, False: _NO_REQUEST + _URL_REPLACED}.get(session_intact)


def judge(item: pytest.Item, mount: Mount, *, count_unused: bool, hint: str | None) -> None:
    doubts: list[MockWarning] = [ReplyWarning(printable(line)) for line in reply_warnings(mount)]
    if hint and saw_no_request(mount):
        doubts.append(NoRequestWarning(hint))
    lines = mount.problems + (never_given(mount) if count_unused else []) if mount.strict else []
    advice = [_OPT_OUT] if lines else []
    for doubt in doubts:
        try:
            warnings.warn_explicit(doubt, type(doubt), str(item.path), (item.location[1] or 0) + 1)
        except MockWarning:  # a filter has made it an error
            lines.append(f"{type(doubt).__name__}: {doubt}")
    if lines:
        _fail(lines, advice)


def show_conversation(report: pytest.TestReport, mount: Mount) -> None:
    if not (text := conversation(mount)):
        return
    # Part of the failure itself where possible, so that --show-capture=no and JUnit files keep it.
    if add_section := getattr(report.longrepr, "addsection", None):
        add_section(_TITLE, text)
    else:
        report.sections.append((_TITLE, text))


def fail_without_script(problems: list[str]) -> NoReturn:
    _fail(problems, [_NO_SCRIPT])


def _fail(lines: list[str], advice: list[str]) -> NoReturn:
    pytest.fail(printable("\n".join(["\n  ".join(["chat_mock:", *lines]), *advice])), pytrace=False)
