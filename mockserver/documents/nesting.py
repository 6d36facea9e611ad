"""How deep JSON text is nested, found without parsing it."""

_NEITHER_BRACKET_NOR_QUOTE = bytes(set(range(256)) - set(b'[]{}"'))
_OPENING = frozenset(b"[{")


def nested_deeper_than(text: bytes, limit: int) -> bool:
    opening = len(text) - len(text.replace(b"[", b"").replace(b"{", b""))  # much faster than `count`
    if opening <= limit:
        return False  # too few brackets to be too deep, as in most texts
    depth = 0
    for bracket in _brackets_outside_strings(text):
        depth += 1 if bracket in _OPENING else -1
        if depth > limit:
            return True
    return False


def _brackets_outside_strings(text: bytes) -> bytes:
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(None, delete=_NEITHER_BRACKET_NOR_QUOTE)
    marks = marks.replace(b'""', b"")  # most strings hold no bracket, and this spares splitting at them
    outside_and_inside = marks.split(b'"')  # by turns
    return b"".join(outside_and_inside[::2])
