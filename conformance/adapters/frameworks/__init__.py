"""Adapters for other projects. Each uses its framework as the manual shows, and repairs nothing."""
