"""LiteLLM's proxy, as `make gateway` judges it."""
