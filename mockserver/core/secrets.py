"""Which names stand for a secret, and a string that does not show its value."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

REDACTED = "[redacted]"

_SECRET_NAME = re.compile(
    r"auth|key|secret|passw|credential|cookie|session|signature|token(?!s)|jwt"
    r"|organi[sz]ation|project|account|tenant|subscription|workspace|(^|[-_])(org|sig)([-_]|$)|^code$",
    re.IGNORECASE,
)
_ORDINARY_NAME = re.compile(r"ratelimit|idempotency|(page|next|continuation)[-_]?token", re.IGNORECASE)
_CREDENTIAL_NAME = re.compile(
    r"(api|access|secret|private|subscription|embedding|master|auth|account|license)[-_]?key([-_]?id)?$"
    r"|(^|access|auth|api|bearer|session|refresh|[-_]ad|hf)[-_]?token$"
    r"|secret$|password$|credentials?$|authorization$|connection[-_]?string$",
    re.IGNORECASE,
)


class Secret(str):
    """pytest prints the arguments and locals of a traceback's frames. This one it cannot print."""

    __slots__ = ()

    def __repr__(self) -> str:
        return REDACTED


class SecretPatterns(NamedTuple):
    """Where one vendor's traffic holds secrets."""

    key_prefixes: tuple[str, ...]
    accounts: str  # matches an account's id in an error
    credential_fields: str  # matches "PARENT.NAME" of a request's field that holds a credential
    prompt_fields: tuple[str, ...]  # what the model reads, where no name stands for a credential
    safe_headers: str  # matches those of its own reply headers that can name no account
    answer: str  # is found in every reply or event that is not an error


@lru_cache(maxsize=512)
def is_credential(name: str) -> bool:
    """Whether a JSON field or a variable holds a key. A cache key, for one, is only a setting."""
    return bool(_CREDENTIAL_NAME.search(name))


@lru_cache(maxsize=512)
def is_secret(name: str | bytes) -> bool:
    """Whether a header or query parameter of this name may hold a key or name an account."""
    text = name if isinstance(name, str) else name.decode("latin-1")
    return bool(_SECRET_NAME.search(text)) and not _ORDINARY_NAME.search(text)


def redact_query(query: str) -> str:
    pairs = (pair.partition("=") for pair in query.split("&"))
    return "&".join(
        name + sign + (REDACTED if value and is_secret(unquote_plus(name)) else value)
        for name, sign, value in pairs
    )


def stand_in_for(variable: str, dummy: str) -> str:
    """A host may take a key or a token, so a recorder must know which variable its client read."""
    return f"{dummy}-{variable.lower()}"
