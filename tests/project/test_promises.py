"""What users stored still opens, and what they wrote against is still there."""

import re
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


def test_stored_cases_and_known_failures_give_the_stored_results(tmp_path):
    def outcomes(path):
        return [(case.id, case.status, case.known, case.mismatches) for case in read_results(path).cases]

    files = {"--cases": STORED / "cases.yaml", "--known-failures": STORED / "known-failures.yaml"}
    options = [f"{flag}={path}" for flag, path in {**files, "--json": tmp_path / "results.json"}.items()]
    assert conformance_cli.main(["run", *options]) == 0
    assert outcomes(tmp_path / "results.json") == outcomes(STORED / "results.json")


def test_stored_results_make_a_report(tmp_path):
    page = tmp_path / "report.html"
    assert conformance_cli.main(["report", str(STORED / "results.json"), "--html", str(page)]) == 0
    assert "It expects the wrong language on purpose." in page.read_text(encoding="utf-8")


def test_released_case_ids_remain():
    assert set(released("case-ids.txt")) - load_corpus().by_id.keys() == set()


def test_released_names_remain():
    for module, _, name in (line.rpartition(".") for line in released("names.txt")):
        assert name in import_module(module).__all__


@pytest.mark.parametrize("line", released("flags.txt"), ids=lambda line: " ".join(line.split()[:2]))
def test_released_flags_remain(line, capsys):
    program, command, *flags = line.split()
    with pytest.raises(SystemExit) as stopped:
        COMMANDS[program]([command, "--help"])
    assert stopped.value.code == 0
    assert set(flags) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
