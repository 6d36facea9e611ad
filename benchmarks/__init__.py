"""Speed and memory, measured against aimock. Run `python -m benchmarks`."""
