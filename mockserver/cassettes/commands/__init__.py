"""The `replay`, `record` and `convert` commands. The docstring of each module is its help."""
