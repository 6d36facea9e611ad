"""The sweep: a user's own test or command, run again under each variation and fault, and judged."""
