"""The HTTP server around the stages: mounts, routes, guards, and running it."""
