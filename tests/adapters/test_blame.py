"""Whose exception it is, and whether it was meant."""

import json
import textwrap

import pytest

from conformance.adapters.catalogue import is_even
from conformance.adapters.kit import Ask, ReportedError, Turn, perform_with
from conformance.protocol.assistant import Assistant
from conformance.protocol.wire import Job

JOB = Job(job=1, base_url="", api_key="", model="", assistant=Assistant(), steps=[Ask(turns=[Turn(text="")])])


def function_in(module, body, **names):
    scope = {"__name__": module, "json": json, "is_even": is_even, "ReportedError": ReportedError, **names}
    exec(f"def function():\n{textwrap.indent(body, '    ')}", scope)
    return scope["function"]


async def blame(action):
    async def answer(ask):
        action()

    [seen] = await perform_with(lambda setup: answer, JOB)
    return "adapter" if seen.error.in_adapter else "crash" if seen.error.crash else "deliberate"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("[][0]", "crash"),
        ("{}['choices']", "crash"),
        ("None.content", "crash"),
        ("'a' + []", "crash"),
        ("assert False", "crash"),
        ("assert False, 'the reply has no choices'", "deliberate"),
        ("raise TypeError('the reply has no choices')", "deliberate"),
        ("raise ValueError", "deliberate"),
        ("json.loads('{')", "deliberate"),
        ("try: [][0]\nexcept IndexError as error: raise RuntimeError('no choices') from error", "deliberate"),
        ("is_even(None)", "deliberate"),
    ],
)
async def test_a_library_s_accident_is_told_from_its_error(body, expected):
    assert await blame(function_in("library", body)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("undefined", "adapter"),
        ("raise NameError('x')", "adapter"),
        ("[][0]", "adapter"),
        ("json.dumps(1, 2, 3)", "adapter"),
        ("if True: raise RuntimeError('a guard')", "adapter"),
        ("raise ReportedError('the library returned a failure')", "deliberate"),
        ("try: json.loads('{')\nexcept ValueError as error: raise RuntimeError from error", "deliberate"),
    ],
)
async def test_an_adapter_s_own_exception_is_not_the_library_s(body, expected):
    assert await blame(function_in(__name__, body)) == expected


async def test_an_adapter_s_mistake_is_found_through_a_library_s_wrapper():
    wrapper = "try: callback()\nexcept Exception as error: raise RuntimeError from error"
    assert (
        await blame(function_in("library", wrapper, callback=function_in(__name__, "undefined"))) == "adapter"
    )
