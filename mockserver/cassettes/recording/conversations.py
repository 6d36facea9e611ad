"""A recorded Responses `conversation`, whose turns the upstream still holds as they were then.

A replayed reply hands the client the old conversation's id. The upstream would put a new turn after all the
old ones, so that gives the right answer only when the client has made every one of them again.
"""

from collections.abc import Iterable

from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.matching import plain_body
from mockserver.core.exchange import Request, parse_body


class Conversations:
    def __init__(self, interactions: Iterable[Interaction]) -> None:
        replies = (parse_body(each.body) for each in interactions if _creates(each.method, each.url))
        ids = (reply.get("id") for reply in replies if isinstance(reply, dict))
        self._ids = {each for each in ids if isinstance(each, str)}

    def named_by(self, request: Request) -> set[str]:
        return self._named(request.path, plain_body(request))

    def used_in(self, interactions: Iterable[Interaction]) -> set[str]:
        return {name for each in interactions for name in self._named(each.url, each.request_body)}

    def is_stateful(self, request: Request) -> bool:
        """Whether the same request, made once more, must get another answer."""
        return _creates(request.method, request.path) or bool(self.named_by(request))

    def _named(self, url: str, body: bytes) -> set[str]:
        if not self._ids:
            return set()
        match parse_body(body):
            case {"conversation": {"id": str(name)} | str(name)}:
                return self._ids & {name}
        return self._ids.intersection(url.partition("?")[0].split("/"))


def _creates(method: str, url: str) -> bool:
    return method == "POST" and url.partition("?")[0].rstrip("/").endswith("/conversations")
