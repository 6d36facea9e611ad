"""Forwarding requests to one upstream and writing down what happened."""
