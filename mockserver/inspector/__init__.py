"""The live page at `/_mock/`. It reads the same routes as any other client of the mock."""

from mockserver.inspector.page import routes

__all__ = ["routes"]
