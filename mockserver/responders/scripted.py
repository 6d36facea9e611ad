"""Answering from a script: check the request, choose a rule, render its reply."""

import asyncio
import inspect
from collections.abc import Awaitable
from typing import Any, Protocol

from mockserver import limits
from mockserver.apis import Api, Context, mock_error, no_match, not_served, route
from mockserver.apis.openai.checks.access import key_refusal
from mockserver.core.cache import SizedCache
from mockserver.core.errors import BadReply
from mockserver.core.exchange import Answer, Request, Responder
from mockserver.core.prompt import Options, Prompt
from mockserver.documents.differences import format_path, show
from mockserver.model.hosts import DIALECTS
from mockserver.model.refusals import Refusal
from mockserver.responders.rendering import render
from mockserver.script.format import Reply
from mockserver.script.loading import Script, load_reply
from mockserver.script.matching import LoadedRule, ReplyFunction, SlowPattern
from mockserver.script.misses import explain_miss
from mockserver.shaping.errors import refused
from mockserver.shaping.ids import Ids
from mockserver.shaping.templates import Template

# One cache for the process, so that its limit holds however many scripts are mounted.
_templates: SizedCache[tuple[Reply, Options], Template] = SizedCache(limits.TEMPLATE_CACHE_BYTES)


class Editor(Protocol):
    """Stands between a script's rules and the reply to one request."""

    def again(self, api: Api, prompt: Prompt) -> tuple[Reply, str] | None:
        """A reply and its source, to be given without using up a rule."""

    def edit(self, api: Api, prompt: Prompt, reply: Reply, script: Script) -> Reply: ...


class ScriptResponder(Responder):
    """A script, with one mount's counters and state. `stateless` is for a process that is one of several."""

    def __init__(self, script: Script, *, stateless: bool = False) -> None:
        settings = script.settings
        self.script = script
        self.label = script.document.file or ""
        self.script_text = script.document.text or ""
        ids = Ids(settings.seed, settings.clock)
        self.context = Context(
            settings, script.policy, DIALECTS[settings.dialect], ids, None if stateless else {}
        )
        self._given: dict[LoadedRule, int] = {}

    def respond(self, request: Request, editor: Editor | None = None) -> Answer | Awaitable[Answer]:
        context = self.context
        context.ids.tick()
        if context.policy.api_key is not None and (refusal := key_refusal(request, context.policy)):
            return refused(refusal, context.dialect, context.ids)
        _, found = route(request)
        if found is None:
            return not_served(request)
        served = found.serve
        outcome: Answer | Prompt | Refusal
        if callable(served):
            outcome = served(request, context)
        elif isinstance(outcome := served.parse(request, context), Prompt):
            return self._answer_prompt(served, outcome, editor)
        return outcome if isinstance(outcome, Answer) else refused(outcome, context.dialect, context.ids)

    def unused(self) -> list[str]:
        paths = [
            (*rule.path, "replies", index)
            for rule in self.script.book.rules
            if rule.ordered
            for index in range(self._given.get(rule, 0), len(rule.replies))
        ]
        return [*map(format_path, paths), *self._unused_embedding_errors()]

    def not_yet_played(self) -> list[str]:
        lines = []
        for rule in self.script.book.rules:
            for index in range(self._given.get(rule, 0), len(rule.replies)):
                place = format_path((*rule.path, "replies", index) if rule.ordered else rule.path)
                lines.append(f"{rule.name} ({place})" if rule.name else place)
        return lines + self._unused_embedding_errors()

    def _unused_embedding_errors(self) -> list[str]:
        embeddings = self.script.settings.embeddings
        count = 0 if isinstance(embeddings, bool) else len(embeddings.errors)
        return [f"embeddings.errors[{index}]" for index in range(self.context.embedding_errors_given, count)]

    def continue_from(self, previous: Responder) -> None:
        """Stored responses belong to the mount, so they outlive a change of script."""
        if isinstance(previous, ScriptResponder):
            self.context.state = previous.context.state

    def _answer_prompt(self, api: Api, prompt: Prompt, editor: Editor | None) -> Answer | Awaitable[Answer]:
        if editor and (again := editor.again(api, prompt)):
            return self.answer(api, prompt, *again, reusable=False)
        try:
            rule = self.script.book.choose(prompt, self._given)
            if rule is None:
                return no_match(prompt.request, *explain_miss(self.script.book.rules, prompt))
        except SlowPattern as slow:
            return _too_slow(prompt.request, slow)
        reply = self._take(rule)
        if not isinstance(reply, Reply):
            return self._call(api, prompt, reply, rule.label, editor)
        edited = editor.edit(api, prompt, reply, self.script) if editor else reply
        return self.answer(api, prompt, edited, rule.label, reusable=edited is reply)

    def _take(self, rule: LoadedRule) -> Reply | ReplyFunction:
        if not rule.ordered:
            self._given[rule] = 1
            return rule.replies[0]
        index = self._given.get(rule, 0)
        self._given[rule] = index + 1
        return rule.replies[index]

    async def _call(
        self, api: Api, prompt: Prompt, function: ReplyFunction, source: str, editor: Editor | None
    ) -> Answer:
        try:
            value: Any = function(prompt.request)
            reply = load_reply(await value if inspect.isawaitable(value) else value)
        except asyncio.CancelledError:
            raise
        except BaseException as error:  # pytest.fail() and sys.exit() too
            return _bad_reply(
                prompt.request, source, f"comes from a function that failed: {type(error).__name__}: {error}"
            )
        self.context.ids.tick()
        reply = editor.edit(api, prompt, reply, self.script) if editor else reply
        return self.answer(api, prompt, reply, source, reusable=False)

    def answer(self, api: Api, prompt: Prompt, reply: Reply, source: str, *, reusable: bool) -> Answer:
        """Give this reply to this prompt. A `reusable` reply's rendering is kept for the next request."""
        key = (reply, prompt.options)
        template = _templates.get(key)
        if template is None:
            try:
                template = render(reply, self.script.settings, api, prompt.options)
            except BadReply as error:
                return _bad_reply(prompt.request, source, str(error))
            if reusable:
                _templates.put(key, template, template.size + prompt.options.size)
        return api.answer(template, prompt, self.context, source)


def _bad_reply(request: Request, source: str, problem: str) -> Answer:
    message = f"The reply of {source} {problem}"
    return mock_error(request, 400, "mock_bad_reply", message, outcome="unmatched", source=source)


def _too_slow(request: Request, slow: SlowPattern) -> Answer:
    message = (
        f"The pattern {show(slow.args[0])} ran past the mock's limit of {limits.PATTERN_SECONDS:g} s on this "
        "request. Avoid nested repeats such as (a+)+, or use a '_contains' condition."
    )
    return mock_error(request, 400, "mock_limit", message, outcome="unmatched")
