"""The checks by which a request that another mock took may be accused. A refusal in doubt is left out."""

from typing import get_args

from mockserver.apis.openai.checks.access import deployment_in
from mockserver.apis.openai.hosts import DIALECTS
from mockserver.apis.openai.models import model_named
from mockserver.apis.openai.refusals import CheckName
from mockserver.apis.reading import field_of
from mockserver.core.exchange import Request

# These turn on what a test makes up: its key, its model, its images, and the replies that it sends back.
_MADE_UP: frozenset[CheckName] = frozenset(
    (
        *("api_key", "model", "context_window", "image_format", "previous_response", "stored_item"),
        *("item_id", "duplicate_item", "reasoning_pairing", "call_id_length", "call_id_format"),
        *("thought_signature", "reasoning_sent_back", "returned_item", "encrypted_content", "call_order"),
    )
)
_OF_THE_MODEL = frozenset(("reasoning_model", "output_limit", "web_search"))
_PAIRING = frozenset(("orphan_tool_message", "unanswered_tool_call"))


def certain_checks(request: Request, host: str | None) -> frozenset[str]:
    """With no host, the request went to a server on this machine, which stands for one that is not named."""
    model = field_of(request.body, "model", str) or deployment_in(request.path)
    is_openais = bool(model_named(model).family)
    if host is None:  # Whoever serves OpenAI's models passes these refusals on.
        return _PAIRING if is_openais else frozenset()
    row = DIALECTS[host]
    if host == "openai" or (host == "azure" and is_openais):  # Azure serves other vendors' models too.
        # A deployment's name need not be its model's.
        unsure = row.skipped_checks | (_OF_THE_MODEL if host == "azure" else frozenset())
        return frozenset(get_args(CheckName)) - unsure - _MADE_UP
    return frozenset(row.refuses) - _MADE_UP
