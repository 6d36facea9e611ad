"""Stage 3: turn a reply into the bytes that a host would send. Pure, apart from `stamps`."""
