"""`list`, `show`, `serve` and `export`, and the command line itself."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from jsonschema import Draft202012Validator
from openai import OpenAI

from conformance.corpus import Corpus
from conformance.runner import job_for
from tests.conformance.helpers import asking, fake, read_json, write_cases

COMMAND = [sys.executable, "-m", "conformance"]


def test_list_gives_cases_without_a_status(cli, corpus):
    listed = json.loads(cli("list", "--json").out)["cases"]
    assert [case["id"] for case in listed] == [case.id for case in corpus.cases]
    assert {"level", "requirements"} <= listed[0].keys()
    assert "status" not in listed[0]


def test_a_requirement_id_selects_its_cases(cli):
    assert [line.split()[0] for line in cli("list", "--case", "FN-8").out.splitlines()] == [
        "autogen/functions/streamed-short-circuit"
    ]


def test_show_explains_a_case(cli):
    shown = cli("show", "autogen/replies/two-choices").out
    for part in (
        "OUT-2: A reply with several choices",
        "AutoGen.Net differs",
        "content: two",
        "multiple_choices",
    ):
        assert part in shown


def test_serve_answers_with_the_cases_script():
    with subprocess.Popen(
        [*COMMAND, "serve", "autogen/replies/text"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            base_url = server.stdout.readline().strip().removeprefix("OPENAI_BASE_URL=")
            with OpenAI(base_url=base_url, api_key="any") as client:
                reply = client.chat.completions.create(
                    model="m", messages=[{"role": "user", "content": "hi"}]
                )
        finally:
            server.terminate()
    assert reply.choices[0].message.content == "Hello there"


def test_a_busy_port_is_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli("serve", "autogen/replies/text", "--port", port)
    assert (done.code, done.err.count("\n"), str(port) in done.err) == (2, 1, True)


def test_exported_cases_load_as_they_were(cli, corpus):
    assert cli("export", "out").code == 0
    exported = Corpus()
    exported.read(Path("out/cases"))
    assert (exported.by_id, exported.requirements) == (corpus.by_id, corpus.requirements)


def test_the_exported_schemas_describe_the_real_things(cli, corpus):
    cli("export", "out")
    cli("run", *write_cases(asking("bad", expected="x")), "--json", "r.json", *fake())
    schemas = {path.stem: Draft202012Validator(read_json(path)) for path in Path("out/schemas").iterdir()}
    results = read_json("r.json")
    schemas["results"].validate(results)
    schemas["report"].validate({"job": 1, "steps": results["cases"][0]["observations"]})
    schemas["greeting"].validate({"protocol": 1, **results["implementation"]})
    for case in corpus.cases[::20]:
        schemas["case"].validate(read_json(f"out/cases/{case.id}.json"))
        schemas["script"].validate(case.script)
        schemas["job"].validate(json.loads(msgspec.json.encode(job_for(case, "http://127.0.0.1/v1", 1))))
    assert not schemas["report"].is_valid({"job": 1, "steps": [{"error": {"kind": "oops"}}]})


@pytest.mark.parametrize("command", ["", "run", "list", "show", "serve", "export", "report", "check-adapter"])
def test_help_has_examples(cli, command):
    done = cli(*command.split(), "--help")
    assert (done.code, "\n  chat-conformance " + command in done.out) == (0, True)


def test_no_command_gives_the_help(cli):
    assert cli().out == cli("--help").out


def test_version(cli):
    assert cli("--version").out.startswith("chat-conformance 0.")


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_a_progress_bar_and_colour_unless_refused(cli, monkeypatch, no_color, coloured):
    for name, value in {"TERM": "xterm", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = cli("run", *write_cases(asking("good")), *fake()).out
    assert ("1/1" in out, "pass        mine" in out, "32m" in out) == (True, False, coloured)


def test_the_exported_catalogue_is_enough_to_write_the_functions(cli):
    cli("export", "out", "--case", "portable/text/ordinary")
    catalogue = read_json("out/catalogue.json")
    functions = {function["name"]: function for function in catalogue["functions"]}
    days = functions["forecast"]["parameters"]["properties"]["days"]
    assert (days["type"], days["default"], days["description"]) == ("integer", 3, "How many days ahead.")
    assert (functions["add"]["example"]["returns"], functions["explode"]["example"]["throws"]) == (5, "boom")
    assert catalogue["output_types"]["WeatherReport"]["required"] == ["city", "degrees", "warning"]
    for function in functions.values():
        Draft202012Validator(function["parameters"]).validate(function["example"]["arguments"])
