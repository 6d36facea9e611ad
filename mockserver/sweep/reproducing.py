"""A script that gives the replies of one run, so that a finding can be kept without the sweep."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
import yaml
from msgspec import Struct

from mockserver.cassettes.converting.replies import ordinary_form
from mockserver.cassettes.yaml_text import to_yaml
from mockserver.core.reply import Reply
from mockserver.script.loading import Script, read_script
from mockserver.sweep.traffic import Exchange, Traffic

Served = list[tuple[Exchange, Reply]]


def scripts_for(traffic: Traffic, control: Traffic) -> Iterator[str]:
    """The most readable first. Each goes on to the conversation's end, for the day that the app is mended."""
    variation = traffic.variation
    served = [] if variation else list(zip(traffic.exchanges, traffic.served, strict=False))
    if variation or traffic.problem("unmatched"):
        served += [(exchange, exchange.reply) for exchange in control.exchanges[len(served) :]]
    script = served[0][0].script
    whole = {key: value for key, value in _plain(script.settings).items() if key != "schema"}
    if variation and all(exchange.is_sound for exchange, _ in served):
        whole["variations"] = [*whole.get("variations", ()), variation]
    elif variation:
        served = [(exchange, exchange.varied(variation)) for exchange, _ in served]
    settings = {key: value for key, value in whole.items() if key not in ("rules", "replies")}
    trees = [
        settings | _rules(served, by_question, readable)
        for by_question in (True, False)
        for readable in (True, False)
    ]
    if variation:  # the broken app may have gone down another branch of the rules
        has_function = any(callable(reply) for rule in script.book.rules for reply in rule.replies)
        went = list(zip(traffic.exchanges, traffic.served, strict=False))
        trees.append(settings | _rules(went, False, False) if has_function else whole)
    yield from dict.fromkeys(map(to_yaml, trees))


def load(text: str) -> Script:
    return read_script(yaml.safe_load(text))


def _rules(served: Served, by_question: bool, readable: bool) -> dict[str, Any]:
    """Requests that are made side by side come in any order, so they need a rule each."""
    replies: dict[str | None, list[Any]] = {}
    for exchange, reply in served:
        question = exchange.prompt.user_text if by_question else None
        replies.setdefault(question, []).append(_form(exchange, reply, readable))
    if len(replies) == 1:
        return {"replies": replies.popitem()[1]}
    rest = {"replies": replies.pop(None)} if None in replies else {}
    return {"rules": [{"when": {"user": text}, "replies": each} for text, each in replies.items()], **rest}


def _form(exchange: Exchange, reply: Reply, readable: bool) -> Any:
    form = _plain(reply)
    if readable and not reply.has_ordinary_keys and reply is exchange.reply and exchange.is_sound:
        form = ordinary_form(exchange.said)
    if readable and reply is not exchange.reply and not reply.variations:  # what only the twins needed
        form.pop("usage", None)
        for call in form.get("tool_calls", ()):
            del call["id"]
    return form["content"] if form.keys() == {"content"} and form["content"] else form


def _plain(value: Any) -> Any:
    """As a user would write it, without the keys that have their default."""
    if isinstance(value, Struct):
        given = [(field, getattr(value, field.name)) for field in msgspec.structs.fields(value)]
        return {
            field.name: _plain(item)
            for field, item in given
            if item != (field.default_factory() if callable(field.default_factory) else field.default)
        }
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if isinstance(value, bytes) else msgspec.to_builtins(value)
