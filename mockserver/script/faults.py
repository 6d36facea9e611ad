"""What a fault leaves of a reply."""

from dataclasses import replace

from mockserver.core.cutting import first_characters, inside_last_value
from mockserver.core.draft import Draft, DraftCall, DraftChoice, DraftText, Part, Pieces
from mockserver.core.errors import BadReply
from mockserver.core.exchange import Ending
from mockserver.core.reply import Fault, Place

_NEEDED = {"half_text": "text", "half_arguments": "a call's arguments", "first_call": "a tool call"}


def cut_draft(draft: Draft, place: Place, interleaved: bool) -> Draft:
    """As much of a reply as comes before a place, in each choice that has the place. Raises BadReply."""
    cuts = [_parts_before(choice, place, interleaved) for choice in draft.choices]
    if all(cut is None for cut in cuts):
        raise BadReply(f"has a fault at '{place}', which needs {_NEEDED.get(place, 'a choice')} to cut.")
    choices = [replace(each, parts=cut or each.parts) for cut, each in zip(cuts, draft.choices, strict=True)]
    return replace(draft, choices=choices, cut=True)


def _parts_before(choice: DraftChoice, place: Place, interleaved: bool) -> list[Part] | None:
    """None when the choice has no such place."""
    if place == "last_piece":
        return choice.parts
    for at, part in enumerate(choice.parts):
        before = choice.parts[:at]
        if (
            isinstance(part, DraftText)
            and place == "half_text"
            and part.kind != "reasoning"
            and any(part.pieces)
        ):
            return [*before, replace(part, pieces=_first_half(part.pieces), source=None, unfinished=True)]
        if isinstance(part, DraftCall) and place == "first_call":
            return [*before, part]
        if isinstance(part, DraftCall) and place == "half_arguments":
            # Interleaved calls are all under way at once.
            return [*before, *map(_inside_a_value, choice.calls if interleaved else [part])]
    return None


def _first_half(pieces: Pieces) -> Pieces:
    """Whole pieces where there are several."""
    said = [piece for piece in pieces if piece]
    return said[: len(said) // 2] or first_characters(said, len("".join(said)) // 2)


def _inside_a_value(call: DraftCall) -> DraftCall:
    text = "".join(call.arguments)
    arguments = first_characters(call.arguments, inside_last_value(text) or len(text) // 2)
    return replace(call, arguments=arguments, source=None, unfinished=True)


def cut_body(body: bytes) -> bytes:
    """Half of the body, cut after a comma so that no slot and no character is cut in two."""
    middle = len(body) // 2
    return body[: body.rfind(b",", 0, middle) + 1 or min(middle, 1)]


def ending_of(fault: Fault | None) -> Ending:
    if fault and fault.disconnect_after is not None:
        return Ending.DISCONNECT
    return Ending.HANG if fault and fault.hang_after is not None else Ending.COMPLETE
