"""The one server that a recorder talks to."""

import re
import uuid
from urllib.parse import quote, urlsplit

from mockserver.cassettes.interaction import CassetteError, Headers
from mockserver.cassettes.recording.client import basic_login
from mockserver.core.exchange import Request
from mockserver.redaction import without_secrets

SILENCE_SECONDS = 600

_NOT_FORWARDED = re.compile(
    rb"host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect"
    rb"|content-length|accept-encoding"
)


class Upstream:
    def __init__(self, base_url: str, keys: dict[str, str]) -> None:
        """`keys` maps a stand-in key that clients send to the real one."""
        try:
            parts = urlsplit(base_url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        self.name = without_secrets(base_url)
        if not valid or re.search(r"\s", base_url):
            raise CassetteError(f"the upstream {self.name!r} is not a URL like https://api.openai.com/v1")
        self._origin = f"{parts.scheme}://{parts.netloc}"
        self._path = re.sub("/(chat/completions|responses|embeddings)$", "", parts.path.rstrip("/"))
        self._query = parts.query
        self._keys = {stand_in.encode(): real.encode() for stand_in, real in keys.items()}
        self._via = f"1.1 chat-mock-{uuid.uuid4().hex[:12]}".encode()

    def refusal(self, request: Request) -> str | None:
        """Why this request must not be forwarded."""
        if any(name == b"via" and self._via in value for name, value in request.raw_headers):
            return f"The upstream {self.name} is this recorder itself. Name the real server."
        if ".." in request.path.split("/"):
            return "A path with '..' could leave the upstream's base URL."
        return None

    def url(self, request: Request) -> str:
        """The upstream's base path stands for the mock's `/v1`. A bare host gets the path unchanged."""
        path = "/" + request.path.lstrip("/")
        if self._path or path.startswith("/v1/openai/"):
            path = re.sub("^/v1(?=/|$)", "", path)
        if azure := re.search("/openai(/v1)?$", self._path):  # Azure's clients add this part themselves
            path = path.removeprefix(azure[0]) if path.startswith(f"{azure[0]}/") else path
        query = "&".join(filter(None, (self._query, request.query)))
        return f"{self._origin}{self._path}{quote(path, safe='/:@,=+')}{'?' if query else ''}{query}"

    def headers(self, request: Request) -> Headers:
        kept = [
            (n, self._with_real_key(v)) for n, v in request.raw_headers if not _NOT_FORWARDED.fullmatch(n)
        ]
        headers = [(n.decode("latin-1"), v.decode("latin-1")) for n, v in [*kept, (b"via", self._via)]]
        if login := basic_login(urlsplit(self._origin)):
            return (*(each for each in headers if each[0] != "authorization"), ("authorization", login))
        return tuple(headers)

    def _with_real_key(self, value: bytes) -> bytes:
        scheme, space, key = value.rpartition(b" ")
        return scheme + space + self._keys.get(key, key)
