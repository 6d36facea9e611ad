"""Results are shared, so they hold neither the gateway's keys nor its cookies."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from conformance.protocol.wire import API_KEY
from conformance.results import CaseResult
from mockserver.cassettes.secrets import secret_parts
from mockserver.core.secrets import REDACTED, is_credential, is_secret
from mockserver.redaction import redact

_SHORTEST = 4


def secrets_of(key: str, command: Sequence[str]) -> list[str]:
    """The key, and each value in the command that follows a name such as `--master-key` or `TOKEN=`."""
    found = [key] if key != API_KEY else []
    for before, word in zip(["", *command], command, strict=False):
        if before.startswith("-") and "=" not in before and _names_a_key(before) and word[:1] != "-":
            found.append(word)
        pairs = re.findall(r"""(?=(?<![\w-])(?:(--[\w-]+) +|([\w-]+)=)["']?([^\s"'=]+=*))""", word)
        found += [value for flag, name, value in pairs if _names_a_key(flag or name)]
    return [secret for secret in found if len(secret) >= _SHORTEST]


def redacted(result: CaseResult, secrets: Sequence[str]) -> CaseResult:
    headers = [header for exchange in result.exchanges for header in exchange.response_headers.items()]
    returned = (part for name, value in headers if is_secret(name) for part in secret_parts(name, value))
    secrets = [*secrets, *(part for part in returned if len(part) >= 2 * _SHORTEST)]

    def hide(value: Any) -> Any:
        if isinstance(value, dict):
            return {hide(name): hide(each) for name, each in value.items()}
        if isinstance(value, list):
            return [hide(each) for each in value]
        return redact(value, *secrets) if isinstance(value, str) else value

    return replace(
        result,
        reason=hide(result.reason),
        mismatches=[
            replace(each, expected=hide(each.expected), actual=hide(each.actual))
            for each in result.mismatches
        ],
        exchanges=[
            replace(
                each,
                body=hide(each.body),
                response_text=hide(each.response_text),
                response_headers={
                    name: REDACTED if is_secret(name) else hide(value)
                    for name, value in each.response_headers.items()
                },
            )
            for each in result.exchanges
        ],
    )


def _names_a_key(name: str) -> bool:
    return is_credential(name.lstrip("-")) or bool(re.search(r"(^|[-_])(key|token)$", name, re.IGNORECASE))
