"""The one error that ends a command with exit code 2."""


class NothingMeasured(Exception):
    """The command cannot do its job. The message is for the user, and says why."""
