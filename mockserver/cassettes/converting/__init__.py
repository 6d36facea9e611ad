"""Recordings to an editable script that gives the same answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mockserver import limits
from mockserver.apis import api_for, reader_for
from mockserver.apis.embeddings import EmbeddingsReader
from mockserver.cassettes.converting.conditions import Question, distinguish, ids_in
from mockserver.cassettes.converting.dry_run import DryRun, with_polled_replies
from mockserver.cassettes.converting.embeddings import Pins
from mockserver.cassettes.converting.replies import reply_for
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.matching import endpoint_of
from mockserver.cassettes.yaml_text import to_yaml
from mockserver.core.refusals import Refusal
from mockserver.documents.nesting import nested_deeper_than

__all__ = ["Conversion", "convert", "rule_for"]

Rule = dict[str, Any]

_RULE_DEPTH = 5  # of a `body` condition within its script


@dataclass(frozen=True)
class Conversion:
    text: str
    rules: int
    left_out: list[str]
    """The recordings that no script can give, each with the reason."""
    embeddings: int = 0
    """How many vectors and errors it holds for embeddings."""


def convert(interactions: Iterable[Interaction], *, exact: bool = False) -> Conversion:
    questions: dict[object, Question] = {}
    left_out, dry_run, pins = [], DryRun(), Pins()
    for each in with_polled_replies(list(interactions)):
        found: Question | str | None
        if isinstance(
            reader := reader_for(each.method, endpoint_of(each.method, each.url).route), EmbeddingsReader
        ):
            found = pins.add(each, reader, dry_run)
        else:
            found = _question(each, dry_run)
        if isinstance(found, Question):
            questions.setdefault(found.key, found).recordings.append(each)
        elif found:
            left_out.append(f"{each.label}: {found}")
    told_apart = list(distinguish(list(questions.values())))
    named = {some_id for question, when in told_apart for some_id in ids_in(when, question.api)}
    rules = [
        {"name": question.recordings[0].label, **_rule(question, when, exact, named)}
        for question, when in told_apart
    ]
    checks = {"checks": dict.fromkeys(sorted(dry_run.failing), False)} if dry_run.failing else {}
    script = {"version": 1, **checks, "rules": rules, **pins.section()}
    return Conversion(to_yaml(script), len(rules), left_out, len(pins.vectors) + len(pins.errors))


def rule_for(exchange: Interaction, earlier: Iterable[Interaction] = ()) -> Rule | None:
    """The rule that gives this answer again. None if no rule can answer its request.

    `earlier` exchanges supply the turns that a request only refers to.
    """
    dry_run = DryRun()
    for each in earlier:
        _question(each, dry_run)
    question = _question(exchange, dry_run)
    if not isinstance(question, Question):
        return None
    question.recordings.append(exchange)
    [(_, when)] = distinguish([question])
    if results := question.subject("tool_result_contains"):
        when["tool_result_contains"] = results
    return _rule(question, when)


def _question(recorded: Interaction, dry_run: DryRun) -> Question | str:
    """The recording as a question for a rule, or the reason why no rule can answer it."""
    if recorded.status in (204, 205, 304):
        return f"scripts cannot give the status {recorded.status}"
    if nested_deeper_than(recorded.request_body, limits.DOCUMENT_NESTING - _RULE_DEPTH):
        return "its request is nested deeper than a script may be"
    if (api := api_for(recorded.method, recorded.url)) is None:
        name = endpoint_of(recorded.method, recorded.url).name
        return (
            f"the mock answers {name} by itself" if dry_run.serves(recorded) else f"no script answers {name}"
        )
    prompt = dry_run.prompt(recorded, api)
    if isinstance(prompt, Refusal):
        return f"its request cannot be read: {prompt.message}"
    return Question(api, prompt)


def _rule(question: Question, when: Rule, exact: bool = False, named: Iterable[str] = ()) -> Rule:
    """A reply keeps its very bytes if a condition names one of its ids."""
    replies = [
        reply_for(
            each, question.api, question.prompt, exact or any(name.encode() in each.body for name in named)
        )
        for each in question.recordings
    ]
    return {"when": when, **({"replies": replies} if replies[1:] else {"reply": replies[0]})}
