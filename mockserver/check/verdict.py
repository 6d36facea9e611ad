"""All the checks in order. The first refusal wins."""

from dataclasses import dataclass
from itertools import chain

from mockserver.check import access, conversation, options
from mockserver.check.model_support import model_support
from mockserver.check.refusal import Refusal
from mockserver.check.request import ChatRequest
from mockserver.check.shape import decode
from mockserver.wire.exchange import Request


@dataclass(frozen=True)
class Policy:
    skipped: frozenset[str] = frozenset()
    api_key: str | None = None
    models: list[str] | None = None
    context_window: int | None = None


def check_key(request: Request, policy: Policy) -> Refusal | None:
    if policy.api_key is None or "api_key" in policy.skipped:
        return None
    return access.key_refusal(request, policy.api_key)


def check(request: Request, policy: Policy) -> ChatRequest | Refusal:
    chat = decode(request.raw, policy.skipped)
    if isinstance(chat, Refusal):
        return chat
    deployment = request.path.partition("/deployments/")[2].partition("/")[0]
    chat.model = chat.model or deployment
    refusals = chain(
        (access.model_refusal(deployment or chat.model, policy.models),) if policy.models else (),
        model_support(chat),
        conversation.message_fields(chat.messages),
        options.tools(chat),
        options.dependent_options(chat),
        options.response_format(chat),
        conversation.tool_pairing(chat.messages),
        (access.context_refusal(chat, policy.context_window),) if policy.context_window else (),
    )
    for refusal in refusals:
        if refusal is not None and refusal.check not in policy.skipped:
            return refusal
    return chat
