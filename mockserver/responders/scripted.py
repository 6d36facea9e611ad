"""Answering from a script: check, choose, render."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from mockserver.check.refusal import Refusal
from mockserver.check.request import ChatRequest
from mockserver.check.verdict import check, check_key
from mockserver.choose.misses import explain_miss
from mockserver.choose.rules import LoadedRule, ReplyFunction
from mockserver.documents.differences import format_path
from mockserver.render.dialects import DIALECTS
from mockserver.render.endpoints import other_endpoint
from mockserver.render.errors import UnfitReply, refused
from mockserver.render.reply import render
from mockserver.render.stamps import Stamps
from mockserver.render.template import Template
from mockserver.render.wishes import wishes_of
from mockserver.script.format import Reply
from mockserver.script.loading import Script, load_reply
from mockserver.wire.errors import mock_error, no_match
from mockserver.wire.exchange import Answer, Request, Responder


class ScriptResponder(Responder):
    """A script, with one mount's counters."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.label = script.document.file or ""
        self._given: dict[LoadedRule, int] = {}
        self._stamps = Stamps(script.settings.seed, script.settings.clock)
        self._dialect = DIALECTS[script.settings.dialect]

    def respond(self, request: Request) -> Answer | Awaitable[Answer]:
        script = self.script
        if refusal := check_key(request, script.policy):
            return refused(refusal, self._dialect, self._stamps)
        if request.method != "POST" or not request.path.endswith(("/chat/completions", "/chat/completions/")):
            return other_endpoint(request, script.policy.models, self._dialect, self._stamps)
        chat = check(request, script.policy)
        if isinstance(chat, Refusal):
            return refused(chat, self._dialect, self._stamps)
        rule = script.book.choose(chat, request, self._given)
        if rule is None:
            return no_match(*explain_miss(script.book.rules, chat, request))
        reply = self._take(rule)
        if isinstance(reply, Reply):
            return self._answer(script.render, reply, rule, chat)
        return self._call(reply, rule, chat, request)

    def unused(self) -> list[str]:
        return [
            format_path((*rule.path, "replies", index))
            for rule in self.script.book.rules
            if rule.ordered
            for index in range(self._given.get(rule, 0), len(rule.replies))
        ]

    def _take(self, rule: LoadedRule) -> Reply | ReplyFunction:
        if not rule.ordered:
            return rule.replies[0]
        index = self._given.get(rule, 0)
        self._given[rule] = index + 1
        return rule.replies[index]

    async def _call(
        self, function: ReplyFunction, rule: LoadedRule, chat: ChatRequest, request: Request
    ) -> Answer:
        try:
            value: Any = function(request)
            reply = load_reply(await value if inspect.isawaitable(value) else value)
        except asyncio.CancelledError:
            raise
        except BaseException as error:  # pytest.fail() and sys.exit() too
            return _bad_reply(rule, f"comes from a function that failed: {type(error).__name__}: {error}")
        return self._answer(render, reply, rule, chat)

    def _answer(
        self, renderer: Callable[..., Template], reply: Reply, rule: LoadedRule, chat: ChatRequest
    ) -> Answer:
        try:
            template = renderer(reply, self.script.settings, wishes_of(chat, reply))
        except UnfitReply as error:
            return _bad_reply(rule, str(error))
        return template.fill(self._stamps, chat, rule.label)


def _bad_reply(rule: LoadedRule, problem: str) -> Answer:
    message = f"The reply of {rule.label} {problem}"
    return mock_error(400, "mock_bad_reply", message, outcome="unmatched", source=rule.label)
