"""Where a request is forwarded, and with which key. A key goes to no other host than its own."""

import re
import uuid
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from mockserver.apis import VENDORS, vendor_at, vendor_for
from mockserver.apis.vendor import Account, Vendor
from mockserver.cassettes.interaction import CassetteError, Headers
from mockserver.cassettes.recording.client import basic_login
from mockserver.core.exchange import Request
from mockserver.core.secrets import Secret, is_secret, stand_in_for
from mockserver.redaction import query_pairs, redact, without_secrets

UPSTREAM_VARIABLE = "CHAT_MOCK_UPSTREAM"

Getenv = Callable[[str], str | None]

_NOT_FORWARDED = re.compile(
    r"host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect"
    r"|content-length|accept-encoding"
)


class NotForwarded(Exception):
    pass


class Destination(NamedTuple):
    url: Secret
    headers: Headers
    name: str  # the base URL, safe to show
    for_test: bool  # whether its client may not know the key, and so must not see it echoed
    lacks_key: bool  # whether it is sent the stand-in for want of a real key


class Upstreams:
    """One upstream, to which clients send their own key.

    With `getenv`, as for a test, a request may also go to the host that the app or the environment names, and
    the environment's key takes the place of `stand_in`.
    """

    def __init__(self, upstream: str | None, getenv: Getenv | None = None, stand_in: str = "") -> None:
        upstream = None if upstream is None else Secret(upstream)  # before anything can raise
        self._upstream = None if upstream is None else _checked(upstream)
        self._for_test, self._stand_in = getenv is not None, stand_in
        self._via = f"1.1 chat-mock-{uuid.uuid4().hex[:12]}"
        accounts = [account for vendor in VENDORS for account in vendor.accounts] if getenv else []
        self._urls = {account: _first(getenv, account.url_variables) for account in accounts}
        self._keys = {account: _first(getenv, account.key_variables) for account in accounts}
        self._named_keys = {
            stand_in_for(name, stand_in): (account, _first(getenv, (name,)))
            for account in accounts
            for name in account.key_variables
        }

    def names_own_host(self, request: Request) -> bool:
        """A client that names its SDK's default host has chosen none, so an upstream takes that place."""
        if request.url is None:
            return False
        vendor = vendor_for(request)
        upstream = self._upstream_for(vendor)
        defaults = {_origin(account.default_url) for account in vendor.accounts}
        return not upstream or _origin(request.url) not in defaults - {_origin(upstream)}

    def destination(self, request: Request) -> Destination:
        """Raises NotForwarded."""
        if self._via in request.headers.get("via", ""):
            raise NotForwarded("The upstream is this recorder itself. Name the real server.")
        if ".." in request.path.split("/"):
            raise NotForwarded("A path with '..' could leave the upstream's base URL.")
        vendor = vendor_for(request)
        headers = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in request.raw_headers]
        headers = [header for header in headers if not _NOT_FORWARDED.fullmatch(header[0])]
        if request.url and self.names_own_host(request):
            base, url, key = _origin(request.url), request.url, self._key_at(request.url, request)
        else:
            base, key = self._base_and_key(request)
            url = _below(base, request, vendor)
            if request.url:  # the app's own key is for the host that it named
                headers = _with_stand_in(headers, vendor, self._stand_in)
        if key:
            headers = [(n, self._with_key(v, key) if self._is_stand_in(v) else v) for n, v in headers]
        if login := basic_login(urlsplit(base)):
            headers = [*(each for each in headers if each[0] != "authorization"), ("authorization", login)]
        lacks_key = any(self._is_stand_in(value) for _, value in headers)
        name, sent = redact(without_secrets(base)), (*headers, ("via", self._via))
        return Destination(Secret(url), sent, name, self._for_test, lacks_key)

    def _is_stand_in(self, header_value: str) -> bool:
        return any(word == self._stand_in or word in self._named_keys for word in header_value.split()[-1:])

    def _with_key(self, header_value: str, key: str) -> str:
        """`key` is the first of the host's account. A stand-in may name another of that same account."""
        stand_in = header_value.split()[-1]
        account, named = self._named_keys.get(stand_in, (None, ""))
        return header_value.replace(stand_in, named if account and self._keys[account] == key else key)

    def _upstream_for(self, vendor: Vendor) -> str | None:
        """In a test that calls two vendors, one vendor's host is no upstream for the other."""
        owner = vendor_at(urlsplit(self._upstream).hostname or "") if self._upstream else None
        return None if self._for_test and owner not in (None, vendor) else self._upstream

    def _accounts(self, request: Request) -> list[Account]:
        accounts = vendor_for(request).accounts if self._for_test else ()
        signs = {"", *request.headers, *dict(query_pairs(f"?{request.query}"))}
        return [each for each in accounts if each.sign in signs]

    def _base_and_key(self, request: Request) -> tuple[str, str]:
        """An upstream stands for the vendor's own account, and for another whose host it is."""
        upstream = self._upstream_for(vendor_for(request))
        for account in self._accounts(request):
            if upstream and (
                account.default_url or (self._keys[account] and self._is_home(account, upstream))
            ):
                return upstream, self._keys[account]
            if url := self._urls[account] or account.default_url:
                try:
                    return _checked(Secret(url)), self._keys[account]
                except CassetteError as error:
                    raise NotForwarded(f"{account.url_variables[0]}: {error}") from None
        if upstream:
            return upstream, ""
        raise NotForwarded(f"Name the server to record from, in {UPSTREAM_VARIABLE}.")

    def _key_at(self, url: str, request: Request) -> str:
        """The environment's key for the host that the app named, if it has one."""
        upstream = self._upstream_for(vendor_for(request))
        if upstream and _origin(upstream) == _origin(url):
            return self._base_and_key(request)[1]
        if not self._for_test or not url.startswith(("http://", "https://")):
            raise NotForwarded(f"The request is for {request.host}, which is not this recorder's upstream.")
        at_home = (each for each in [*self._accounts(request), *self._keys] if self._is_home(each, url))
        return next(filter(None, map(self._keys.get, at_home)), "")

    def _is_home(self, account: Account, url: str) -> bool:
        if own_url := self._urls[account]:
            return _origin(own_url) == _origin(url)
        return bool(re.fullmatch(f"https://(?:{account.hosts})", _origin(url)))


def _first(getenv: Getenv | None, names: tuple[str, ...]) -> Secret:
    return Secret(next(filter(None, map(getenv, names)), "").strip() if getenv else "")


def _checked(url: Secret) -> Secret:
    try:
        valid = url.startswith(("http://", "https://")) and urlsplit(url).hostname and urlsplit(url).port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url):
        shown, example = redact(without_secrets(url)), VENDORS[0].accounts[-1].default_url
        raise CassetteError(f"the upstream {shown!r} is not a URL like {example}")
    return url


def _origin(url: str) -> str:
    scheme, _, rest = url.lower().partition("://")
    host = re.split("[/?#]", rest)[0].rpartition("@")[2]
    return f"{scheme}://{host.removesuffix(':443' if scheme == 'https' else ':80')}"


def _below(base_url: str, request: Request, vendor: Vendor) -> str:
    base = urlsplit(base_url)
    path = vendor.upstream_path(base.path.rstrip("/"), quote("/" + request.path.lstrip("/"), safe="/:@,=+"))
    query = "&".join(filter(None, (base.query, request.query)))
    return f"{base.scheme}://{base.netloc}{path}{'?' if query else ''}{query}"


def _with_stand_in(headers: list[tuple[str, str]], vendor: Vendor, stand_in: str) -> list[tuple[str, str]]:
    keys = [(name, vendor.key_headers[name] + stand_in) for name, _ in headers if name in vendor.key_headers]
    return [*(header for header in headers if not is_secret(header[0])), *(keys if stand_in else ())]
