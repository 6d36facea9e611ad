"""Where the requests of one run meet its Traffic: at the module that Node preloads, and at our server."""

import json
import threading
import time
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from mockserver.apis import api_for, vendor_for
from mockserver.core.change import HttpReply
from mockserver.core.draft import Json
from mockserver.core.exchange import Answer, Request, Responder
from mockserver.harness.routing import serves_models
from mockserver.sweep.command.output import lines_at
from mockserver.sweep.embeddings import asks_for_embeddings
from mockserver.sweep.places import Line, owner_of, place_in
from mockserver.sweep.serving import answer_with, mark_as_ours, served
from mockserver.sweep.traffic import Exchange, Traffic
from mockserver.taps.calls import without_framing

NODE_TIMEOUT = 300
"""The seconds for which Node's `fetch` waits for the next byte, if the app sets no timeout."""

_UNKNOWN_TIMEOUT = 0.0  # A stall is then really sent, and the app has until the run's end to give up.


@dataclass
class Hooks:
    """A request belongs to the Node test that made it. Any other belongs to the test with an empty name."""

    traffic_of: Callable[[str], Traffic | None]
    """None leaves a test's requests to its own mock."""
    test: str | None = None  # the one that is being judged
    stacks: dict[Exchange, list[Line]] = field(default_factory=dict)  # of the app's lines only
    timed: dict[Exchange, float] = field(default_factory=dict)
    """The requests whose app waits with timers that we can skip, and when each came."""
    warnings: list[str] = field(default_factory=list)  # through Node's console
    other_requests: list[str] = field(default_factory=list)  # through `fetch`, to anything but a model
    missed: str = ""
    live: dict[str, str] = field(default_factory=dict)  # from a test to the real host that it called
    _from_node: Counter[bytes] = field(default_factory=Counter)  # bodies on their way to a mock
    _ours: dict[bytes, Responder] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def at_server(self, responder: Responder, request: Request) -> Answer | Awaitable[Answer]:
        self._ours[request.raw] = responder
        api = api_for(request.method, request.path)
        if asks_for_embeddings(request.method, request.path) and (traffic := self.traffic_of("")):
            return traffic.embeddings.served(request, responder.respond(request))
        if api is None or self._from_node[request.raw] or (traffic := self.traffic_of("")) is None:
            return responder.respond(request)
        vendor = vendor_for(request)
        exchange = traffic.open(
            api, request, request.url or "", vendor.read_timeout(request) or _UNKNOWN_TIMEOUT
        )
        mark_as_ours(exchange, responder)
        exchange.by_app = not vendor.is_sdks_retry(request)
        return served(traffic, exchange, responder)

    def for_preload(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        opened: list[tuple[Traffic | None, Exchange | None, bytes]] = []
        for message in map(json.loads, lines):
            kind, test, answer = message["type"], message["test"], {}
            traffic = self.traffic_of(test) if kind == "open" else None
            if kind == "open":
                exchange = self._open(traffic, message) if traffic else None
                opened.append((traffic, exchange, b64decode(message["body"])))
                answer = {"number": len(opened) - 1, **self._first_answer(*opened[-1])}
            elif kind == "close":
                answer = self._close(message["reply"], *opened[message["number"]])
            elif kind == "stuck":
                traffic, exchange, _ = opened[message["number"]]
                assert traffic and exchange
                traffic.stalled, exchange.timeout = exchange, NODE_TIMEOUT
            elif kind == "live":
                self.live[test] = message["host"]
            elif kind == "warning" and test == self.test:
                self.warnings.append(message["text"])
            elif kind == "other" and test == self.test:
                self.other_requests.append(message["text"])
            elif kind == "missed" and test == self.test:
                self.missed = message["request"]
            yield json.dumps(answer).encode()

    def _open(self, traffic: Traffic, message: Json) -> Exchange | None:
        url, method = urlsplit(message["url"]), message["method"]
        if (api := api_for(method, url.path)) is None:
            return None
        request = Request(
            method, url.path, url.query, _encoded(message["headers"]), b64decode(message["body"])
        )
        if not serves_models(url.hostname or "") and not vendor_for(request).recognises(request):
            return None  # The app's own service has a path like an API's.
        stack, timed = lines_at(message["stack"]), message["timersShow"]
        exchange = traffic.open(
            api, request, message["url"], _UNKNOWN_TIMEOUT if timed else None, place_in(stack)
        )
        exchange.at += message["waited"]
        exchange.by_app = message["byApp"]
        self.stacks[exchange] = [line for line in stack if owner_of(line.file) == "app"]
        if timed:
            self.timed[exchange] = time.monotonic()
        else:
            traffic.times_retries = False
        return exchange

    def _first_answer(self, traffic: Traffic | None, exchange: Exchange | None, body: bytes) -> Json:
        if traffic and exchange and not exchange.reaches_mock:
            return _reply_for(traffic, exchange)
        with self._lock:
            self._from_node[body] += 1
        return {"reachesMock": True, "replaced": bool(exchange and exchange.reply)}

    def _close(
        self, given: Json | None, traffic: Traffic | None, exchange: Exchange | None, body: bytes
    ) -> Json:
        with self._lock:
            self._from_node[body] -= 1
        if traffic is None or exchange is None:
            return {}
        if body in self._ours:
            mark_as_ours(exchange, self._ours[body])
        headers = without_framing(_encoded(given["headers"])) if given else []
        traffic.close(
            exchange, HttpReply(given["status"], headers, b64decode(given["body"])) if given else None
        )
        return _reply_for(traffic, exchange) if traffic.healthy is not None else {}


def _reply_for(traffic: Traffic, exchange: Exchange) -> Json:
    if (reply := exchange.reply) is None:
        return {}
    pieces = answer_with(reply).pieces
    assert isinstance(pieces, Iterable)
    sent = {
        "status": reply.status,
        "headers": [(name.decode("latin-1"), value.decode("latin-1")) for name, value in reply.headers],
        "pieces": [b64encode(data).decode() for _, data in pieces if data],
        "ending": reply.ending.value,
    }
    changed = exchange.original is not None and reply is not exchange.original.reply
    return {"reply": sent, "changed": changed and traffic.first_changed is not None}


def _encoded(headers: list[list[str]]) -> list[tuple[bytes, bytes]]:
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
