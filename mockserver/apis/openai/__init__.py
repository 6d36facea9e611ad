"""OpenAI's APIs, and the hosts that copy them."""
