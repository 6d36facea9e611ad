"""Scripts: their format, loading them, and matching their rules to a prompt."""
