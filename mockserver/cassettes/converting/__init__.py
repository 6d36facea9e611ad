"""Recordings to an editable script that gives the same answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from mockserver import limits
from mockserver.apis import Api, Context, api_for
from mockserver.cassettes.converting.conditions import Question, distinguish
from mockserver.cassettes.converting.replies import reply_for
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.matching import BodyForm, endpoint_of
from mockserver.cassettes.yaml_text import to_yaml
from mockserver.documents.nesting import nested_deeper_than
from mockserver.model.hosts import DIALECTS
from mockserver.model.prompt import Prompt
from mockserver.model.refusals import CHECK_NAMES, Policy, Refusal
from mockserver.script.format import ScriptFile
from mockserver.shaping.ids import Ids
from mockserver.wire.exchange import Request

__all__ = ["Conversion", "convert"]

_RULE_DEPTH = 5  # of a `body` condition within its script


@dataclass(frozen=True)
class Conversion:
    text: str
    rules: int
    left_out: list[str]
    """The recordings that no script can give, each with the reason."""


def convert(interactions: Iterable[Interaction], *, exact: bool = False) -> Conversion:
    questions: dict[bytes, Question] = {}
    left_out, failing, form = [], set[str](), BodyForm()
    for each in interactions:
        api = api_for(each.method, each.url)
        if api is None or _obstacle(each):
            endpoint = endpoint_of(each.method, each.url).name
            reason = _obstacle(each) or f"scripts answer chat completions only, not {endpoint}"
            left_out.append(f"{each.label}: {reason}")
            continue
        request = Request("POST", urlsplit(each.url).path, "", [], each.request_body)
        prompt = _parse(api, request, CHECK_NAMES)
        if isinstance(prompt, Refusal):
            left_out.append(f"{each.label}: its request cannot be read as a chat completion")
            continue
        question = questions.setdefault(form.key(each.request_body), Question(prompt, each.label))
        question.replies.append(reply_for(each, api, prompt, exact))
        _add_failing_checks(api, request, failing)
    rules = [_rule(question, when) for question, when in distinguish(list(questions.values()))]
    checks = {"checks": dict.fromkeys(sorted(failing), False)} if failing else {}
    return Conversion(to_yaml({"version": 1, **checks, "rules": rules}), len(rules), left_out)


def _obstacle(interaction: Interaction) -> str | None:
    if interaction.status in (204, 205, 304):
        return f"scripts cannot give the status {interaction.status}"
    if nested_deeper_than(interaction.request_body, limits.DOCUMENT_NESTING - _RULE_DEPTH):
        return "its request is nested deeper than a script may be"
    return None


def _parse(api: Api, request: Request, skipped: Iterable[str]) -> Prompt | Refusal:
    return api.parse(request, Context(ScriptFile(), Policy(frozenset(skipped)), DIALECTS["openai"], Ids()))


def _add_failing_checks(api: Api, request: Request, failing: set[str]) -> None:
    """A recorded request is answered as recorded, so the checks that would refuse it are switched off."""
    while isinstance(verdict := _parse(api, request, failing), Refusal):
        if verdict.check is None or verdict.check in failing:
            return
        failing.add(verdict.check)


def _rule(question: Question, when: dict[str, Any]) -> dict[str, Any]:
    first, *others = question.replies
    answers = {"replies": question.replies} if others else {"reply": first}
    return {"name": question.label, "when": when, **answers}
