"""The `chat_mock` fixture."""
