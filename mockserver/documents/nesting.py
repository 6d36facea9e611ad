"""How deep JSON text is nested, found without parsing it."""

from itertools import accumulate

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_SQUARE = bytes.maketrans(b"{}", b"[]")
_STEP = {ord("["): 1, ord("]"): -1}


def nested_deeper_than(text: bytes, limit: int) -> bool:
    # Most texts have too few brackets to be too deep. `replace` counts them faster than `count` does.
    if 2 * len(text) - len(text.replace(b"{", b"")) - len(text.replace(b"[", b"")) <= limit:
        return False
    structure = text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_SQUARE, _NOT_STRUCTURE)
    brackets = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
    return any(map(limit.__lt__, accumulate(map(_STEP.__getitem__, brackets))))
