"""Messages, agents, middleware, contracts and group chat. Nothing here imports a model SDK."""
