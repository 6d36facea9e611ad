import re
import textwrap
from importlib import import_module

import pytest

# pytester unloads what a run imports. That is slow, and leaves two copies of a class.
for _module in (
    "openai.resources.chat",
    "openai.resources.responses",
    "httpcore2",
    "jsonschema",
    "sqlite3",
    "mockserver.apis.openai.chat.variations",
    "mockserver.apis.openai.chat.reader",
    "mockserver.apis.openai.responses.variations",
    "mockserver.apis.openai.responses.decode",
    "mockserver.pytest_plugin.sweeping",
    "mockserver.pytest_plugin.teardown",
    "mockserver.harness.mounting",
):
    import_module(_module)

PRELUDE = """
import asyncio, json, logging, os, time, unittest, warnings
import httpx2, openai, pytest
import app
"""
APP = """
import asyncio, functools, json, logging, os, sys, time, warnings
import openai

TOOLS = [{"type": "function", "function": {"name": "get_weather", "parameters": {"type": "object"}}}]
client = functools.cache(openai.OpenAI)

def create(text="hi", history=(), **fields):
    messages = [{"role": "user", "content": text}, *history]
    return client().chat.completions.create(model="gpt-4o-mini", messages=messages, **fields)

def streamed(text="hi"):
    choices = [c for chunk in create(text, stream=True) for c in chunk.choices if c.delta]
    return "".join(c.delta.content or "" for c in choices), choices[-1].finish_reason
"""


class Swept:
    def __init__(self, result):
        self.result = result
        self.status = result.ret
        self.text = result.stdout.str()
        self.report = " ".join(self.text.partition("chat sweep report")[2].split())
        self.marks = dict(re.findall(r"^\S+?::(\S+) ([.BHS?]*) \[\d+/\d+\]", self.text, re.MULTILINE))
        self.bugs = re.findall(r"^\d+\. ([A-Z]+): (.*)", self.text, re.MULTILINE)


@pytest.fixture
def sweep(pytester, monkeypatch):
    """Write an app and its tests, and sweep them."""
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(app, tests, *arguments, subprocess=False):
        pytester.makepyfile(app=APP + textwrap.dedent(app), test_app=PRELUDE + textwrap.dedent(tests))
        runner = pytester.runpytest_subprocess if subprocess else pytester.runpytest_inprocess
        return Swept(runner("-p", "mockserver.pytest_plugin", "--chat-sweep", *arguments))

    return run
