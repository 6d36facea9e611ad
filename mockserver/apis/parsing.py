"""From a request's bytes to its type, or to a refusal in the vendor's words."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any, Generic, NamedTuple, TypeVar, cast, get_args, get_origin

import msgspec

from mockserver import limits
from mockserver.core.cache import SizedCache
from mockserver.core.draft import Json
from mockserver.core.exchange import Request, parse_body
from mockserver.core.refusals import Policy, Refusal
from mockserver.documents.nesting import nested_deeper_than
from mockserver.documents.validation import Violation, fields_of, is_struct, violations

S = TypeVar("S", bound=msgspec.Struct)
P = TypeVar("P")

_TOO_DEEP = Refusal(
    None, f"The body is nested past the mock's limit of {limits.BODY_NESTING} levels.", code="mock_limit"
)
_BYTES_KEPT_PER_BYTE = 4  # an estimate of what is worked out from the parameters, by their length


class Wording(NamedTuple):
    not_json: Refusal
    of_violation: Callable[[Violation], Refusal]


class RequestParser(Generic[S, P]):
    """A client sends the same tools and parameters again and again, so those are read and checked once.

    `changing` names the fields that differ from one request to the next, such as the messages. `large`
    names those that are not worth decoding again. `read_parameters` is given the request without the first.
    """

    def __init__(
        self,
        shape: type[S],
        wording: Wording,
        read_parameters: Callable[[S, str, Policy], P],
        *,
        changing: tuple[str, ...],
        large: tuple[str, ...],
    ) -> None:
        self._shape = shape
        self._wording = wording
        self._read_parameters = read_parameters
        self._changing = changing
        as_bytes = [(name, msgspec.Raw, msgspec.Raw(b"null")) for name in large]
        unread = msgspec.defstruct("Unread", as_bytes, bases=(shape,), omit_defaults=True)
        self._decode_quickly = msgspec.json.Decoder(unread).decode
        self._known: SizedCache[tuple[bytes, str, Policy], P] = SizedCache(limits.PARAMETER_CACHE_BYTES)

    def read(self, request: Request, policy: Policy) -> tuple[list[Any], P] | Refusal:
        """The values of the changing fields, and what `read_parameters` made of the others."""
        if nested_deeper_than(request.raw, limits.BODY_NESTING):
            return _TOO_DEEP
        try:
            unread = self._decode_quickly(request.raw)
        except (msgspec.DecodeError, UnicodeDecodeError):
            key = None
        else:
            changing = self._take_changing(unread)
            key = (msgspec.json.encode(unread), request.path, policy)
            if parameters := self._known.get(key):
                return changing, parameters
        asked = decode(request.raw, self._shape, policy, self._wording)
        if isinstance(asked, Refusal):
            return asked
        changing = self._take_changing(asked)
        parameters = self._read_parameters(asked, request.path, policy)
        if key:
            self._known.put(key, parameters, _BYTES_KEPT_PER_BYTE * len(key[0]) + len(request.path))
        return changing, parameters

    def _take_changing(self, asked: msgspec.Struct) -> list[Any]:
        values = []
        for name in self._changing:
            values.append(getattr(asked, name))
            setattr(asked, name, None)
        return values


def decode(raw: bytes, shape: type[S], policy: Policy, wording: Wording) -> S | Refusal:
    if nested_deeper_than(raw, limits.BODY_NESTING):
        return _TOO_DEEP
    if not isinstance(body := parse_body(raw), dict):
        return wording.not_json
    with suppress(msgspec.ValidationError):
        return msgspec.convert(body, shape)
    for found in list(violations(body, shape)):
        if "an integer" in found.options and isinstance(found.value, float) and found.value.is_integer():
            *parents, last = found.path  # JSON does not tell 100.0 from 100
            reduce(getitem, parents, cast(Any, body))[last] = int(found.value)
    return policy.first(map(wording.of_violation, violations(body, shape))) or _salvaged(body, shape)


def _salvaged(value: Json, struct: type[S], top: bool = True) -> S:
    """With checks off, rules still need a request to look at: keep the fields that fit."""
    kept: Json = {}
    for key, field in fields_of(struct).items():
        item = value.get(key)
        try:
            if key in value or field.required:
                kept[field.name] = msgspec.convert(item, field.type, strict=False)
        except msgspec.ValidationError:
            member = _listed_struct(field.type)
            if member and top:
                listed = item if isinstance(item, list) else []
                kept[field.name] = [
                    _salvaged(each, member, False) for each in listed if isinstance(each, dict)
                ]
            elif field.required or (member and str in get_args(field.type)):
                kept[field.name] = item if isinstance(item, str) else ""
    return struct(**kept)


def _listed_struct(annotation: Any) -> type[msgspec.Struct] | None:
    """`Message` for `list[Message]`, also within a union."""
    for argument in get_args(annotation):
        if get_origin(annotation) is list and is_struct(argument):
            return argument  # type: ignore[no-any-return]
        if member := _listed_struct(argument):
            return member
    return None
