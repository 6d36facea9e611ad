"""What a vendor's APIs have in common: its routes, hosts, keys, variables and errors."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

from mockserver.apis.api import Api, Context
from mockserver.apis.reading import Reader
from mockserver.core.exchange import Answer, Request
from mockserver.core.refusals import Policy, Refusal
from mockserver.core.secrets import SecretPatterns

Endpoint = Callable[[Request, Context], Answer | Refusal]


class Route(NamedTuple):
    pattern: str  # matches "METHOD PATH" in full
    serve: Api | Endpoint  # a script's rules answer an Api, and an Endpoint answers by itself
    reader: Reader | None = None  # only a route that calls a model has one


class Account(NamedTuple):
    """A base URL and a key that belong together in the environment. A recorder sends the key nowhere else."""

    url_variables: tuple[str, ...]
    key_variables: tuple[str, ...]
    hosts: str  # matches the hosts that the key is for, where no variable has a URL
    default_url: str = ""
    sign: str = ""  # a header or query parameter that only this account's clients send


class Vendor(ABC):
    name: str
    routes: tuple[Route, ...]
    routes_in_words: str  # continues "A script answers ..."
    own_headers: tuple[str, ...] = ()  # tell its clients from those of other vendors on a shared path
    hosts: Mapping[str, str]  # from a pattern for real host names to the dialect that they speak
    accounts: tuple[Account, ...]  # the last is its own, and takes a request with no sign of another
    other_hosts: str = ""  # a pattern for more hosts that serve models, whose dialect is not known
    off_for_other_hosts: frozenset[str] = frozenset()  # the checks that those hosts may not make
    base_path: str  # what its SDKs expect a base URL to end in
    base_url_variables: tuple[str, ...]  # its own SDKs read the first
    key_variables: tuple[str, ...]
    optional_url_variables: tuple[str, ...] = ()  # these are replaced only where they are set
    optional_key_variables: tuple[str, ...] = ()
    tie_breakers: Mapping[str, str] = {}  # its SDKs need these where an optional variable is set beside ours
    telemetry_off: Mapping[str, str] = {}  # for a process in which no tap can drop it
    read_at_import: Mapping[str, tuple[str, str]] = {}  # from a variable to the module and name that keep it
    key_headers: Mapping[str, str]  # from a header to the text before the key
    secrets: SecretPatterns
    sdk_packages: tuple[str, ...]
    dialects: tuple[str, ...]  # the first is its own, and answers a script that names none of them
    checks: tuple[str, ...]  # vendors give the same name to checks that do the same job
    reply_keys: tuple[str, ...] = ("id", "error")  # each of its replies has at least one of these

    def environment(self, root: str, key: str) -> dict[str, str]:
        """The variables that point this vendor's clients at a mount."""
        urls = dict.fromkeys(self.base_url_variables, root + self.base_path)
        return urls | dict.fromkeys(self.key_variables, key)

    def upstream_path(self, base: str, path: str) -> str:
        """The path at a real server whose base URL has the path `base`, of a request to the mock."""
        return base + path.removeprefix(self.base_path)

    def recognises(self, request: Request) -> bool:
        """Whether a request to a host that nobody knows is plainly one for a model."""
        line = f"{request.method} {request.path}"
        return any(route.reader and re.fullmatch(route.pattern, line) for route in self.routes)

    def node_variables(self, root: str) -> dict[str, dict[str, str | None]]:
        """By a Node client's class: the variables to hide from it (None), and defaults for it alone."""
        return {}

    def read_timeout(self, request: Request) -> float | None:
        """The seconds for which the client says it will wait for a byte, if nothing else can end the wait."""
        return None

    def is_sdks_retry(self, request: Request) -> bool:
        return False

    def is_telemetry(self, request: Request) -> bool:
        return False

    def dialect_at(self, host: str) -> str | None:
        return next((name for pattern, name in self.hosts.items() if re.fullmatch(pattern, host)), None)

    def split_path(self, path: str) -> tuple[str, str | None]:
        """A path without the base that one of its hosts puts first, and the deployment named there."""
        return path, None

    def is_idle(self, name: str, value: str) -> bool:
        """Whether a query parameter makes no difference to the reply."""
        return False

    @abstractmethod
    def checks_off(self, dialect: str, host: str | None) -> frozenset[str]:
        """The checks that apply only if a script switches them on."""

    @abstractmethod
    def certain_checks(self, request: Request, host: str | None) -> frozenset[str]:
        """The checks that this host surely applies. None stands for a server on the user's own machine."""

    @abstractmethod
    def key_refusal(self, request: Request, policy: Policy) -> Refusal | None:
        """It is asked only where the script demands a key."""

    @abstractmethod
    def refused(self, refusal: Refusal, context: Context) -> Answer: ...

    @abstractmethod
    def envelope(self, status: int, code: str, message: str) -> bytes:
        """The body of one of the mock's own errors, in a form that this vendor's clients show."""
