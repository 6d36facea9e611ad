"""The live page at `/_mock/`. The server reads each exchange, and the page only draws what it is given."""

from mockserver.server.inspector.feed import routes

__all__ = ["routes"]
