"""Taking secrets out of whatever is shown or stored. What is sent on to a client or a host stays as it is."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, AnyStr
from urllib.parse import quote, quote_plus, unquote_plus

from mockserver.apis import VENDORS
from mockserver.core.exchange import parse_body
from mockserver.core.secrets import is_credential, is_secret

MARK = "REDACTED"
LONG = 16
"""A secret shorter than this may be an ordinary word, so it is not looked for in a prompt."""

_TOOL_KEY_PREFIXES = ("ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk_live_")
_PREFIXES = "|".join([*_TOOL_KEY_PREFIXES, *(each for v in VENDORS for each in v.secrets.key_prefixes)])
_KEY = re.compile(rf"(?:{_PREFIXES})([\w-]{{20,}})|AKIA[A-Z0-9]{{16}}(?![\w+/=])", re.ASCII)
_WORD_START = re.compile(r"(?:\A|[^\w-]|\\[nrt]|%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4})\Z", re.ASCII)
_LOGIN = re.compile(r"""://[^/\s"'\\@]+@""")
_PARAMETER = re.compile(r"""[?&]([\w.%-]{1,64})=([^&#\s"'\\<>]+)""")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])\S*?[A-Za-z0-9]{16}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_STRING_OR_MEMBER = re.compile(rb'("[^"\\]*(?:\\.[^"\\]*)*")(?:(\s*:\s*)("[^"\\]*(?:\\.[^"\\]*)*"))?')
_CREDENTIAL_FIELD = re.compile("|".join([r".*headers\..+", *(v.secrets.credential_fields for v in VENDORS)]))
_PROMPT_FIELDS = {name for vendor in VENDORS for name in vendor.secrets.prompt_fields}


def redact(text: AnyStr, *secrets: str) -> AnyStr:
    """Hide keys, the logins and secret parameters of URLs, the environment's credentials and `secrets`.

    JSON stays JSON. Call this before shortening a text, since part of a key is not recognised.
    """
    if isinstance(text, bytes):
        return redact(text.decode(errors="surrogateescape"), *secrets).encode(errors="surrogateescape")
    known = {
        spelling for each in {*secrets, *_environments_credentials()} if each for spelling in spellings(each)
    }
    text = _LOGIN.sub(f"://{MARK}@", without(text, sorted(known, key=len, reverse=True)))
    return _PARAMETER.sub(_without_secret_value, text)


def redact_body(body: bytes, *secrets: str) -> bytes:
    """As `redact`, and also the fields of a request's JSON that hold credentials."""
    return redact(without_fields(body, credentials_in(body)), *secrets)


def without(text: AnyStr, secrets: Iterable[AnyStr]) -> AnyStr:
    """Hide keys, and then `secrets`. A key may be part of a secret, or a secret part of a key."""
    mark: Any = MARK if isinstance(text, str) else MARK.encode()
    text = without_keys(text)
    for secret in secrets:
        text = text.replace(secret, mark).replace(without_keys(secret), mark)
    return text


def without_keys(text: AnyStr) -> AnyStr:
    """Hide only what is shaped like a vendor's key. The result is the same on every machine."""
    if isinstance(text, bytes):
        return without_keys(text.decode("latin-1")).encode("latin-1")
    return _KEY.sub(lambda found: MARK if _is_key(found) else found[0], text)


def keys_in(text: str) -> list[tuple[int, int]]:
    """Where each key starts and ends."""
    return [found.span() for found in _KEY.finditer(text) if _is_key(found)]


def without_fields(body: bytes, fields: set[tuple[str, str]]) -> bytes:
    """Hide these members in a request, or in a reply that repeats its settings. Every other byte stays."""

    def hide(found: re.Match[bytes]) -> bytes:
        if found[3] and (parse_body(found[1]), parse_body(found[3])) in fields:
            return b'%s%s"%s"' % (found[1], found[2], MARK.encode())
        return found[0]

    return _STRING_OR_MEMBER.sub(hide, body) if fields else body


def credentials_in(body: bytes) -> set[tuple[str, str]]:
    """The name and value of each field of a request that holds a credential."""
    return {(name, holder[name]) for holder, name in credential_fields(parse_body(body))}


def credential_fields(node: Any, parent: str = "") -> Iterator[tuple[dict[str, Any], str]]:
    """Where a request's JSON holds a credential: the object, and the name in it."""
    if isinstance(node, list):
        for item in node:
            yield from credential_fields(item, parent)
    elif isinstance(node, dict):
        for name, value in node.items():
            if isinstance(value, str):
                if value and _holds_credential(parent, name, value):
                    yield node, name
            elif name not in _PROMPT_FIELDS:  # a property called `password` in a schema is no credential
                yield from credential_fields(value, name)


def query_pairs(url: str) -> list[tuple[str, str]]:
    """Names and values as they are written, still percent-encoded."""
    pairs = (pair.partition("=") for pair in url.partition("?")[2].split("&") if pair)
    return [(name, value) for name, _, value in pairs]


def without_secrets(url: str) -> str:
    """The URL without its login, and without the parameters that are named like secrets."""
    address = re.sub(r"(^|(?<=://))[^/]*@", "", url.partition("?")[0], count=1)
    kept = [f"{name}={value}" for name, value in query_pairs(url) if not is_secret(unquote_plus(name))]
    return f"{address}?{'&'.join(kept)}" if kept else address


def looks_random(value: str) -> bool:
    """Whether a value with no telling name may be a token."""
    return bool(_RANDOM.match(value))


def spellings(value: str) -> set[str]:
    """The value as it is, and as a URL or JSON would have it."""
    in_json = json.dumps(value)[1:-1]
    in_url = value.encode(errors="replace")
    return {value, quote(in_url, safe=""), quote_plus(in_url), in_json, in_json.replace("/", "\\/")}


def _environments_credentials() -> list[str]:
    values = (os.getenv(name, "") for name in list(os.environ) if is_credential(name))
    return [value for value in values if len(value) >= LONG]


def _holds_credential(parent: str, name: str, value: str) -> bool:
    if _CREDENTIAL_FIELD.fullmatch(f"{parent}.{name}") or is_credential(name):
        return True
    if name.endswith(("url", "endpoint")) and not value.startswith("data:"):
        return without_secrets(value) != value or any(map(looks_random, re.split("[/?&=]", value)[3:]))
    return False


def _is_key(found: re.Match[str]) -> bool:
    """Base64 text may hold a key's prefix by chance, and a name such as sk-learn-is-a-library has one."""
    if not _WORD_START.search(found.string[max(0, found.start() - 6) : found.start()]):
        return False
    rest = found[1] or found[0]
    longest = max(map(len, re.split("[_-]", rest)))
    mixed = len(rest) >= 32 and not rest.islower() and longest >= 10
    return found[1] is None or longest >= 24 or (any(map(str.isdigit, rest)) and (longest >= 16 or mixed))


def _without_secret_value(found: re.Match[str]) -> str:
    return found[0].removesuffix(found[2]) + MARK if is_secret(unquote_plus(found[1])) else found[0]
