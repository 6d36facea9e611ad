"""The Semantic Kernel parts. They need the `kernel` extra."""

from importlib.util import find_spec

if find_spec("semantic_kernel") is None:
    raise ModuleNotFoundError(
        'This needs Semantic Kernel: run pip install ".[kernel]" in a clone.', name="semantic_kernel"
    )
