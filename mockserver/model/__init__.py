"""A conversation and its reply, whichever API carries them, and what is known of models and hosts."""
