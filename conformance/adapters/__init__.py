"""One small program for each implementation. Only here is `reference_impl` or a framework imported."""
