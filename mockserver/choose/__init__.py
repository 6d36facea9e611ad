"""Stage 2: find the rule that answers, or explain why none does. Pure."""
