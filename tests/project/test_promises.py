"""What users stored still opens, and what they wrote against is still there."""

import re
from functools import partial
from importlib import import_module
from pathlib import Path

import openai
import pytest

from conformance import cli as conformance_cli
from conformance.corpus import load_corpus
from conformance.results import read_results
from mockserver import MockServer
from mockserver import cli as mock_cli

STORED = Path(__file__).parent / "format_1"
OPTIONAL_KEYS = STORED / "optional_keys"  # those that version 1 has gained
COMMANDS = {"chat-mock": mock_cli.main, "chat-conformance": conformance_cli.main}


def released(name):
    return (STORED / name).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("file", ["script.yaml", "cassette.yaml"])
def test_a_stored_script_or_cassette_gives_its_answers(file):
    with MockServer(STORED / file) as mock:
        client = openai.OpenAI(base_url=mock.base_url, api_key="sk-stored", max_retries=0)

        def ask(text, **options):
            messages = [{"role": "user", "content": text}]
            return client.chat.completions.create(model="gpt-4o-mini", messages=messages, **options)

        called = ask("weather").choices[0].message
        assert (called.content, called.tool_calls[0].function.arguments) == (
            "Let me look.",
            '{"city":"Oslo"}',
        )
        with pytest.raises(openai.RateLimitError):
            ask("flaky")
        pieces = []
        with pytest.raises(Exception, match=r"(?i)connection"):
            pieces.extend(chunk.choices[0].delta.content for chunk in ask("flaky", stream=True))
        assert pieces == ["", "Hel"]
        two = ask("two")
        assert [choice.finish_reason for choice in two.choices] == ["stop", "content_filter"]
        assert two.usage.total_tokens == 12
    assert mock.problems == mock.unused_replies == []


def talk_on_responses(mock):
    client = openai.OpenAI(base_url=mock.base_url, api_key="sk-stored", max_retries=0)
    ask, embed = partial(client.responses.create, model="gpt-4o"), client.embeddings.create

    first = ask(input="weather")
    assert (first.output[0].action.query, first.output_text) == ("Oslo", "Snow.")
    assert ask(input="How many degrees?", previous_response_id=first.id).output_text == '{"degrees":-3}'
    assert list(ask(input="flaky", stream=True))[-1].type == "response.failed"
    with pytest.raises(openai.RateLimitError):
        embed(model="text-embedding-3-small", input="Oslo")
    assert embed(model="text-embedding-3-small", input="Oslo").data[0].embedding == [0.5] * 4


@pytest.mark.parametrize("file", ["script.yaml", "cassette.yaml"])
def test_a_stored_script_or_cassette_answers_responses_and_embeddings(file):
    with MockServer(OPTIONAL_KEYS / file) as mock:
        talk_on_responses(mock)
    assert mock.problems == mock.unused_replies == mock.warnings == []


@pytest.mark.parametrize("folder", [STORED, OPTIONAL_KEYS], ids=lambda folder: folder.name)
def test_stored_cases_and_known_failures_give_the_stored_results(tmp_path, folder):
    def outcomes(path):
        return [(case.id, case.status, case.known, case.mismatches) for case in read_results(path).cases]

    files = {"--cases": folder / "cases.yaml", "--known-failures": folder / "known-failures.yaml"}
    options = [f"{flag}={path}" for flag, path in {**files, "--json": tmp_path / "results.json"}.items()]
    assert conformance_cli.main(["run", *options]) == 0
    assert outcomes(tmp_path / "results.json") == outcomes(folder / "results.json")


@pytest.mark.parametrize("folder", [STORED, OPTIONAL_KEYS], ids=lambda folder: folder.name)
def test_stored_results_make_a_report(tmp_path, folder):
    page = tmp_path / "report.html"
    assert conformance_cli.main(["report", str(folder / "results.json"), "--html", str(page)]) == 0
    assert "It expects the wrong language on purpose." in page.read_text(encoding="utf-8")


def test_released_case_ids_remain():
    assert set(released("case-ids.txt")) - load_corpus().by_id.keys() == set()


def test_released_names_remain():
    for module, _, name in (line.rpartition(".") for line in released("names.txt")):
        assert name in import_module(module).__all__


def test_released_pytest_options_remain(pytester):
    shown = pytester.runpytest_subprocess("--help").stdout.str()
    assert set(released("pytest-options.txt")) <= set(re.findall(r"[a-z_-]+", shown))


@pytest.mark.parametrize("line", released("flags.txt"), ids=lambda line: " ".join(line.split()[:2]))
def test_released_flags_remain(line, capsys):
    program, command, *flags = line.split()
    with pytest.raises(SystemExit) as stopped:
        COMMANDS[program]([command, "--help"])
    assert stopped.value.code == 0
    assert set(flags) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
