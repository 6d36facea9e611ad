"""Stage 5: what was asked and what was answered, within a memory limit."""
