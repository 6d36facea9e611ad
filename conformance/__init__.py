"""Language-neutral conformance cases for Chat Completions clients, and the runner that judges them."""
