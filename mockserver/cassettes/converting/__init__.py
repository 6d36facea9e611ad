"""Recordings to an editable script that gives the same answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mockserver.cassettes.converting.conditions import Question, distinguish
from mockserver.cassettes.converting.replies import reply_for
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.matching import CHAT, BodyForm, endpoint_of
from mockserver.cassettes.yaml_text import to_yaml
from mockserver.check.refusal import CHECK_NAMES, Refusal
from mockserver.check.verdict import Policy, check
from mockserver.exchange import Request

__all__ = ["Conversion", "convert"]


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
        request = Request("POST", f"/v1/{CHAT}", "", [], each.request_body)
        chat = check(request, Policy(CHECK_NAMES))
        if (endpoint := endpoint_of(each.method, each.url).name) != f"POST /{CHAT}":
            left_out.append(f"{each.label}: scripts answer chat completions only, not {endpoint}")
        elif isinstance(chat, Refusal) or not isinstance(request.body, dict):
            left_out.append(f"{each.label}: its request cannot be read as a chat completion")
        elif each.status in (204, 205, 304):
            left_out.append(f"{each.label}: scripts cannot give the status {each.status}")
        else:
            question = questions.setdefault(form.key(each.request_body), Question(request, chat, each.label))
            question.replies.append(reply_for(each, request, exact))
            _add_failing_checks(request, failing)
    rules = [_rule(question, when) for question, when in distinguish(list(questions.values()))]
    checks = {"checks": dict.fromkeys(sorted(failing), False)} if failing else {}
    return Conversion(to_yaml({"version": 1, **checks, "rules": rules}), len(rules), left_out)


def _add_failing_checks(request: Request, failing: set[str]) -> None:
    """A recorded request is answered as recorded, so the checks that would refuse it are switched off."""
    while isinstance(verdict := check(request, Policy(frozenset(failing))), Refusal):
        if verdict.check is None or verdict.check in failing:
            return
        failing.add(verdict.check)


def _rule(question: Question, when: dict[str, Any]) -> dict[str, Any]:
    first, *others = question.replies
    answers = {"replies": question.replies} if others else {"reply": first}
    return {"name": question.label, "when": when, **answers}
