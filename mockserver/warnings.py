"""The mock's warnings. In a strict test, which is the default, each of these is a failure instead."""

__all__ = ["MockWarning", "NoRequestWarning", "ReplyWarning", "ScriptWarning", "UnusedReplyWarning"]


class MockWarning(UserWarning):
    """A test may be passing by accident."""


class ScriptWarning(MockWarning):
    """A script is valid, but probably does not say what its author typed."""


class ReplyWarning(MockWarning):
    """The mock served a reply that no model would give to that request."""


class UnusedReplyWarning(MockWarning):
    """A script was replaced before all its ordered replies were given."""


class NoRequestWarning(MockWarning):
    """A script was loaded and no request reached it."""
