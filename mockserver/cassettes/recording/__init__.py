"""Forwarding requests to a real server, and writing down what happened."""
