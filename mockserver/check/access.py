"""What a script may demand: a key, one of its models, a prompt that fits."""

from collections.abc import Sequence

from mockserver import tokens
from mockserver.check.refusal import Refusal
from mockserver.check.request import ChatRequest
from mockserver.wire.exchange import Request

_KEYS_PAGE = "https://platform.openai.com/account/api-keys"
_NO_KEY = (
    "You didn't provide an API key. You need to provide your API key in an Authorization header using Bearer "
    "auth (i.e. Authorization: Bearer YOUR_KEY), or as the password field (with blank username) if you're "
    "accessing the API from your browser and are prompted for a username and password. You can obtain an API "
    f"key from {_KEYS_PAGE}."
)
_NOT_CHAT = (
    "This is not a chat model and thus not supported in the v1/chat/completions endpoint. "
    "Did you mean to use v1/completions?"
)


def key_refusal(request: Request, wanted: str) -> Refusal | None:
    given = request.headers.get("api-key") or request.headers.get("authorization", "").partition(" ")[2]
    if given == wanted:
        return None
    if not given:
        return Refusal("api_key", _NO_KEY, status=401)
    shown = given if len(given) < 12 else given[:8] + "*" * (len(given) - 12) + given[-4:]
    echo = f"provided: {shown}. "
    message = f"Incorrect API key {echo}You can find your API key at {_KEYS_PAGE}."
    return Refusal("api_key", message, code="invalid_api_key", status=401, secret=echo)


def model_refusal(model: str, served: Sequence[str]) -> Refusal | None:
    if model in served:
        return None
    if model.startswith("gpt-3.5-turbo-instruct"):
        return Refusal("model", _NOT_CHAT, "model", status=404)
    problem = "does not exist or you do not have access to it."
    if model == "gpt-3.5-turbo-0613":
        problem = "has been deprecated, learn more here: https://platform.openai.com/docs/deprecations"
    return Refusal("model", f"The model `{model}` {problem}", code="model_not_found", status=404)


def context_refusal(chat: ChatRequest, window: int) -> Refusal | None:
    in_messages, in_tools = tokens.in_messages(chat), tokens.in_tools(chat)
    if in_messages + in_tools <= window:
        return None
    split = f" ({in_messages} in the messages, {in_tools} in the functions)" if in_tools else ""
    message = (
        f"This model's maximum context length is {window} tokens. However, your messages resulted in "
        f"{in_messages + in_tools} tokens{split}. Please reduce the length of the messages"
        f"{' or functions' if in_tools else ''}."
    )
    return Refusal("context_window", message, "messages", "context_length_exceeded")
