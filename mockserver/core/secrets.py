"""Which names stand for a secret. The journal, the log and cassettes all go by this one list."""

import re
from functools import lru_cache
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


def is_credential(name: str) -> bool:
    """Whether a field of a request's JSON holds a key. Narrower, since `prompt_cache_key` is a setting."""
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
