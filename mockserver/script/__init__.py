"""Scripts: their format, loading them, and answering from one."""
