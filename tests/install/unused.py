"""A test that does not use us. What it prints must be the same before and after we are installed."""

import logging
import os
import signal
import sys
import threading
import warnings
import zlib

import openai


def is_ours(value):
    code = getattr(value, "__code__", None) if type(value).__name__ == "function" else None
    return "mockserver" in (code.co_filename if code else str(type(value).__module__))


def patched():
    """Each attribute of another package's modules and classes that holds something of ours."""
    for name, module in list(sys.modules.items()):
        if not name.startswith("mockserver"):
            members = list(getattr(module, "__dict__", {}).items())
            members += [pair for _, each in members if type(each) is type for pair in vars(each).items()]
            yield from (f"{name}: {key}" for key, value in members if is_ours(value))


def test_what_a_test_sees():
    client = openai.OpenAI(api_key="sk-test")
    seen = {
        "variables": sorted((name, zlib.crc32(os.fsencode(value))) for name, value in os.environ.items()),
        "threads": [thread.name for thread in threading.enumerate()],
        "warning filters": warnings.filters,
        "log handlers": [type(handler) for handler in logging.root.handlers],
        "signals": [type(signal.getsignal(number)) for number in signal.valid_signals()],
        "import hooks": [type(hook) for hook in sys.meta_path],
        "patches": sorted(patched()),
        "the SDK's URL and headers": (client.base_url, dict(client._client.headers)),
    }
    for name, value in seen.items():
        print(f"{name}: {value}")
