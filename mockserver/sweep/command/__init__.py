"""The sweep of a command, such as `npm test`. It uses the same judge as the sweep under pytest."""

VARIABLE = "CHAT_MOCK_SWEEP"
"""It tells the command's processes how to reach the sweep's."""
