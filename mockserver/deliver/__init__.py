"""Stage 4: put an answer on the wire, with its timing and its ending."""
