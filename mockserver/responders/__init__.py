"""What answers a mount from a script."""
