"""Stage 1: refuse what the real API refuses, in its words. Pure."""
