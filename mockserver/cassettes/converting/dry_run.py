"""Recordings played through on a mock, so that each request is read as a script will read it.

That shows which checks would refuse it, and the earlier turns that it names by their ids.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import msgspec
from msgspec import structs

from mockserver.apis import Api, Context, reader_for, route
from mockserver.apis.history import History
from mockserver.apis.reading import field_of
from mockserver.cassettes.converting.replies import reply_for
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.matching import endpoint_of
from mockserver.core.exchange import Answer, Request, parse_body
from mockserver.core.prompt import Prompt
from mockserver.core.refusals import Refusal
from mockserver.documents import DocumentError
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import load_reply, load_script

T = TypeVar("T")


class DryRun:
    def __init__(self) -> None:
        self._mock = ScriptResponder(load_script({"checks": False}))
        self._conversations: dict[str, str] = {}  # from a recorded id to the mock's own
        self.failing: set[str] = set()
        """The checks that would refuse a recorded request. The script switches them off."""

    def read(self, recorded: Interaction, parse: Callable[[Request, Context], T | Refusal]) -> T | Refusal:
        """Parse a request, and note each check that it fails."""
        request = self._request(recorded)
        context = self._mock.context_for(request)
        if isinstance(parsed := parse(request, context), Refusal):
            return parsed
        # A check that is off by default may need a header, which a cassette does not keep.
        off = route(request)[0].checks_off(context.policy.dialect, None)
        while True:
            policy = structs.replace(context.policy, skipped=off | self.failing)
            verdict = parse(request, replace(context, policy=policy))
            if not isinstance(verdict, Refusal) or verdict.check is None or verdict.check in self.failing:
                return parsed
            self.failing.add(verdict.check)

    def prompt(self, recorded: Interaction, api: Api) -> Prompt | Refusal:
        prompt = self.read(recorded, api.parse)
        if isinstance(prompt, Prompt) and api.memory:  # later requests may refer to this reply
            with contextlib.suppress(DocumentError):
                reply = load_reply(reply_for(recorded, api, prompt, exact=True))
                self._mock.answer(api, prompt, reply)
        return prompt

    def serves(self, recorded: Interaction) -> bool:
        """Make a request that no rule answers. Returns whether the mock knows its route."""
        request = self._request(recorded)
        _, found = route(request)
        if found is None:
            return False
        endpoint = found.serve
        answer = None if isinstance(endpoint, Api) else endpoint(request, self._mock.context_for(request))
        if not isinstance(answer, Answer):
            return True
        # With no exchange behind it, only a request that creates a conversation is stateful.
        if History().is_stateful(request.method, request.path, None) and isinstance(answer.pieces, Iterable):
            made = b"".join(data for _, data in answer.pieces)
            theirs, ours = (field_of(parse_body(body), "id", str) for body in (recorded.body, made))
            if theirs and ours:
                self._conversations[theirs] = ours
        return answer.outcome != "unmatched"

    def _request(self, recorded: Interaction) -> Request:
        path, body = recorded.url.partition("?")[0], recorded.request_body
        for theirs, ours in self._conversations.items():
            path, body = path.replace(theirs, ours), body.replace(theirs.encode(), ours.encode())
        return Request(recorded.method, path, "", [], body)


def with_polled_replies(interactions: list[Interaction]) -> Iterator[Interaction]:
    """Where a client had to poll for a reply, its request gets the last poll's reply at once."""
    polls = {endpoint_of(each.method, each.url).name: each for each in interactions if each.status == 200}
    for each in interactions:
        reader = reader_for(each.method, each.url)
        promised = reader.poll_for(parse_body(each.request_body), parse_body(each.body)) if reader else None
        if promised and (poll := polls.get(f"GET {promised[0]}")):
            yield replace(each, request_body=msgspec.json.encode(promised[1]), body=poll.body)
        else:
            yield each
