"""What a script may demand: a key, and one of its models."""

from mockserver.apis.openai.models import Model, model_named
from mockserver.core.exchange import Request
from mockserver.core.refusals import Policy, Refusal

_KEYS_PAGE = "https://platform.openai.com/account/api-keys"
_NO_KEY = (
    "You didn't provide an API key. You need to provide your API key in an Authorization header using Bearer "
    "auth (i.e. Authorization: Bearer YOUR_KEY), or as the password field (with blank username) if you're "
    "accessing the API from your browser and are prompted for a username and password. You can obtain an API "
    f"key from {_KEYS_PAGE}."
)


def key_refusal(request: Request, policy: Policy) -> Refusal | None:
    given = request.headers.get("api-key") or request.headers.get("authorization", "").partition(" ")[2]
    if given == policy.api_key or "api_key" in policy.skipped:
        return None
    if not given:
        return Refusal("api_key", _NO_KEY, status=401)
    shown = given if len(given) < 12 else given[:8] + "*" * (len(given) - 12) + given[-4:]
    echo = f"provided: {shown}. "
    message = f"Incorrect API key {echo}You can find your API key at {_KEYS_PAGE}."
    return Refusal("api_key", message, code="invalid_api_key", status=401, secret=echo)


def unknown_model(model: str) -> Refusal:
    problem = "does not exist or you do not have access to it."
    if model == "gpt-3.5-turbo-0613":
        problem = "has been deprecated, learn more here: https://platform.openai.com/docs/deprecations"
    return Refusal("model", f"The model `{model}` {problem}", code="model_not_found", status=404)


def deployment_in(path: str) -> str:
    """On Azure, the path picks the model."""
    return path.partition("/deployments/")[2].partition("/")[0]


def model_behind(name: str, deployment: str) -> Model:
    """The model whose rules apply. Beside a deployment, the body's name is often a stale default."""
    named = model_named(name)
    if deployment and ((deployed := model_named(deployment)).family or not named.reasoning):
        return deployed
    return named
