"""Scripts: their format, loading them, matching their rules to a prompt, and drafting their replies."""
