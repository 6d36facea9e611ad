"""Choosing the recording that answers a request, and explaining why none does."""
