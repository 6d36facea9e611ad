"""Where a recorder finds OpenAI, or a host that copies it, and the key for it."""

import re

from mockserver.apis.vendor import Account

_AZURE_URLS = ("AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE")
AZURE_HOSTS = r".+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)"
ACCOUNTS = (
    Account(_AZURE_URLS, ("AZURE_OPENAI_API_KEY", "AZURE_API_KEY"), AZURE_HOSTS, sign="api-key"),
    Account(_AZURE_URLS, ("AZURE_OPENAI_AD_TOKEN",), AZURE_HOSTS, sign="api-version"),
    Account(
        ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        ("OPENAI_API_KEY",),
        hosts=r"(.+\.)?api\.openai\.com",
        default_url="https://api.openai.com/v1",
    ),
)


def upstream_path(base: str, path: str) -> str:
    """The upstream's base path stands for the mock's `/v1`. A bare host gets the path unchanged."""
    base = re.sub("/(chat/completions|responses|embeddings)$", "", base)  # a URL may be pasted whole
    if base or path.startswith("/v1/openai/"):
        path = re.sub("^/v1(?=/|$)", "", path)
    azure = re.search("/openai(/v1)?$", base)  # Azure's clients add this part themselves
    return base + (path.removeprefix(azure[0]) if azure and path.startswith(f"{azure[0]}/") else path)
