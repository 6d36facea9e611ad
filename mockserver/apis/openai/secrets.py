"""Where the secrets are in traffic with OpenAI and the hosts that copy it."""

from mockserver.core.secrets import SecretPatterns

SECRETS = SecretPatterns(
    key_prefixes=("sk-", "gsk_", "xai-", "pplx-", "hf_", "AIza", "nvapi-", "csk-", "fw_", "tgp_v1_"),
    accounts=r"(?:org[-_]|proj_|user[-_]|acct_)(?=[a-z]*[A-Z0-9])[A-Za-z0-9]{12,}|"
    r"(?<=in organization )[\w-]+",
    # Azure's data sources have the first two, and the shell tool has the third.
    credential_fields=r"authentication\.(?!type$).+|parameters\.key|domain_secrets\.value",
    prompt_fields=("messages", "input", "prompt", "function", "functions", "schema", "properties", "filters"),
    safe_headers=r"openai-(model|processing-ms|version)|x-ms-region|(apim|x-ms-client)-request-id",
    answer=r'"(?:choices|output|data)"\s*:\s*\[|"object"\s*:\s*"(?:chat|response|list)|"type"\s*:\s*"response\.',
)
