"""The agents and connector for the Chat Completions API.

A call runs one way: `inbound` (messages to wire form), `request`, `transport`, then `replies` or `streams`.
"""
