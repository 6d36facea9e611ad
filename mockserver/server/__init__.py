"""The HTTP server: connections, routes and guards, mounts and their journals."""
