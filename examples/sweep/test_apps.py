"""Ordinary tests, which all pass. Run them with --chat-sweep to see what they miss."""

import asyncio

import buggy_http
import buggy_lenient
import buggy_loop
import buggy_responses
import careful_http
import careful_responses
import careful_sdk
import pytest

pytestmark = pytest.mark.chat_mock("weather.yaml")

QUESTION = "How warm is it in Paris and London?"
ANSWER = "It is 21 °C in Paris and 14 °C in London."


def test_buggy_loop() -> None:
    assert buggy_loop.ask(QUESTION) == ANSWER


def test_buggy_http() -> None:
    assert buggy_http.ask(QUESTION) == ANSWER


def test_buggy_lenient() -> None:
    assert asyncio.run(buggy_lenient.ask(QUESTION)) == ANSWER


def test_buggy_responses() -> None:
    assert buggy_responses.ask(QUESTION) == ANSWER


def test_careful_sdk() -> None:
    assert careful_sdk.ask(QUESTION) == ANSWER


def test_careful_http() -> None:
    assert careful_http.ask(QUESTION) == ANSWER


def test_careful_responses() -> None:
    assert careful_responses.ask(QUESTION) == ANSWER
