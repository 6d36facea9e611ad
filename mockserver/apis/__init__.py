"""The table of vendors, and what the mock asks of it. Only the folders here know a wire format."""

import re
from functools import lru_cache

from mockserver.apis.anthropic.vendor import ANTHROPIC
from mockserver.apis.api import Api, Context
from mockserver.apis.embeddings import EmbeddingsReader
from mockserver.apis.openai.vendor import OPENAI
from mockserver.apis.reading import Reader
from mockserver.apis.vendor import Route, Vendor
from mockserver.core.change import Change, Variation
from mockserver.core.errors import error_answer
from mockserver.core.exchange import Answer, Outcome, Request

__all__ = ["Api", "Context", "Reader", "Vendor"]

VENDORS: tuple[Vendor, ...] = (OPENAI, ANTHROPIC)
"""The first takes a request that shows no sign of any other."""
READERS = tuple(each.reader for vendor in VENDORS for each in vendor.routes if each.reader)

APIS = tuple(each.serve for vendor in VENDORS for each in vendor.routes if isinstance(each.serve, Api))
EMBEDDINGS = tuple(each for each in READERS if isinstance(each, EmbeddingsReader))
CHANGEABLE: tuple[Api | EmbeddingsReader, ...] = (*APIS, *EMBEDDINGS)
DIALECT_NAMES = tuple(name for vendor in VENDORS for name in vendor.dialects)
CHECK_NAMES = tuple(dict.fromkeys(name for vendor in VENDORS for name in vendor.checks))
VARIATION_NAMES = tuple(
    dict.fromkeys(name for api in APIS for name, each in api.changes.items() if isinstance(each, Variation))
)


def all_changes() -> dict[str, list[Change]]:
    """Variations, then faults. A name has a definition from each API that has the change."""
    of_embeddings = (name for each in EMBEDDINGS for name in each.changes)
    names = dict.fromkeys([*VARIATION_NAMES, *of_embeddings, *(name for api in APIS for name in api.changes)])
    return {name: [api.changes[name] for api in CHANGEABLE if name in api.changes] for name in names}


def route(request: Request) -> tuple[Vendor, Route | None]:
    """Whose request this is, and the route that serves it, if one does."""
    candidates = _candidates(request.method, request.path)
    if len(candidates) > 1:
        for vendor, served in candidates:
            if any(name in request.headers for name in vendor.own_headers):
                return vendor, served
    return candidates[0]


@lru_cache(maxsize=64)
def _candidates(method: str, path: str) -> list[tuple[Vendor, Route | None]]:
    """The vendors that serve this path. Where none does, any of them may have been meant."""
    line = f"{'GET' if method == 'HEAD' else method} {path.removesuffix('/')}"
    found: list[tuple[Vendor, Route | None]] = [
        (vendor, each) for vendor in VENDORS for each in vendor.routes if re.fullmatch(each.pattern, line)
    ]
    return found or [(vendor, None) for vendor in VENDORS]


def vendor_for(request: Request) -> Vendor:
    return route(request)[0]


def reader_for(method: str, url: str) -> Reader | None:
    """What reads this exchange back, if it calls a model."""
    _, found = _candidates(method.upper(), url.partition("?")[0])[0]
    return found.reader if found else None


def api_for(method: str, url: str) -> Api | None:
    """As `reader_for`, but only where a script's rules answer: embeddings need none."""
    found = reader_for(method, url)
    return found if isinstance(found, Api) else None


def is_model_request(method: str, url: str) -> bool:
    """Whether this asks a model for a reply or for embeddings, on any host."""
    return reader_for(method, url) is not None


def vendor_at(host: str) -> Vendor | None:
    """The vendor whose API this real host serves. A server on the user's own machine is not one."""
    name = host.lower().partition(":")[0].removesuffix(".")
    return next((vendor for vendor in VENDORS if vendor.dialect_at(name)), None)


@lru_cache(maxsize=64)
def dialect_at(host: str) -> str | None:
    """The dialect that a real host speaks. The name may have a port, by which a local server is known."""
    names = (host.lower().partition(":")[0].removesuffix("."), host)
    return next(filter(None, (vendor.dialect_at(name) for name in names for vendor in VENDORS)), None)


def environment(root: str, key: str) -> dict[str, str]:
    """The variables that point every vendor's clients at the mount whose URL is `root`."""
    return {name: value for vendor in VENDORS for name, value in vendor.environment(root, key).items()}


def mock_error(
    request: Request | None,
    status: int,
    code: str,
    message: str,
    *,
    outcome: Outcome = "rejected",
    source: str | None = None,
    field: str | None = None,
) -> Answer:
    """An error of the mock's own, in the form of the API that was asked. Its code starts with `mock_`."""
    vendor = vendor_for(request) if request else VENDORS[0]
    return error_answer(vendor.envelope, status, code, message, outcome, source, field)


def no_match(request: Request, message: str, source: str | None = None, field: str | None = None) -> Answer:
    """A 400, because SDKs would retry a 5xx."""
    return mock_error(request, 400, "mock_no_match", message, outcome="unmatched", source=source, field=field)


def not_served(request: Request) -> Answer:
    message = (
        f"The mock does not serve {request.method} {request.path[:200]}. A script answers "
        f"{vendor_for(request).routes_in_words}. For any other route, record a cassette and replay it."
    )
    return mock_error(request, 404, "mock_unknown_endpoint", message, outcome="unmatched")
