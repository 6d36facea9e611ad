"""Whatever an adapter does, the run ends, says why, passes nothing falsely and leaves no process."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from conformance.adapters.catalogue import CATALOGUE
from conformance.commands.check_adapter import PROBES
from conformance.corpus import Corpus
from conformance.protocol.features import FEATURES
from tests.conformance.helpers import asking, fake, read_json, statuses, write_cases

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="looks for processes with ps")


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def adapter_and_child_are_gone():
    pids = ",".join(Path("pids").read_text().split())
    states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True).stdout.split()
    return all(state.startswith("Z") for state in states)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["--", "no-such-adapter"], "cannot start no-such-adapter"),
        (
            fake("dies"),
            "exited with code 1 before its greeting\nits stderr ends:\n  | cannot import my framework",
        ),
        (fake("banner"), "not UTF-8 JSON (logs belong on stderr): Welcome!"),
        (fake("future"), "speaks protocol 2"),
    ],
)
def test_no_greeting_is_exit_2(cli, command, message):
    done = cli("run", *write_cases(asking("good")), *command)
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_an_adapter_that_never_greets_is_ended(cli):
    done = cli("run", *write_cases(asking("good")), "--timeout", 1.5, *fake("mute"))
    assert (done.code, "sent no greeting within 3 s" in done.err) == (2, True)
    assert eventually(adapter_and_child_are_gone)


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("nonsense", "Traceback, or so"),
        ("wrong-job", "reported on job 999"),
        ("no-steps", "reported 0 steps for a job of 1"),
        ("bad-kind", "$.steps[0].error.kind"),
        ("deep", "nested past the limit of 100 levels"),
        ("crash", "exited with code 3"),
        ("hang", "sent no report within 3 s"),
    ],
)
def test_a_fault_is_an_error_and_the_run_goes_on(cli, order, message):
    cases = write_cases(asking("faulty", order), asking("next"))
    done = cli("run", *cases, "--timeout", 3, "--json", "r.json", *fake())
    assert (done.code, statuses("r.json")) == (1, {"faulty": "error", "next": "pass"})
    assert message in done.out
    if order in ("crash", "hang"):
        assert "  | last words \\x1b[31m" in done.out
        assert eventually(adapter_and_child_are_gone)


def test_an_adapter_that_always_hangs_is_given_up_on(cli):
    cases = write_cases(*(asking(f"n{n}", "hang") for n in range(30)))
    done = cli("run", *cases, "--timeout", 1, "--json", "r.json", *fake())
    assert (done.code, set(statuses("r.json").values())) == (1, {"error"})
    assert read_json("r.json")["cases"][-1]["reason"].startswith("not run")


@pytest.mark.parametrize(("order", "mode"), [("leave-child", "good"), ("leave-child", "lingers")])
def test_nothing_outlives_a_good_run(cli, order, mode):
    assert cli("run", *write_cases(asking("good", order)), *fake(mode)).code == 0
    assert eventually(adapter_and_child_are_gone)


@pytest.mark.parametrize(("order", "mode"), [("chatter", "good"), ("hi", "windows")])
def test_a_flood_on_stderr_or_a_bom_and_crlf_are_fine(cli, order, mode):
    assert cli("run", *write_cases(asking("good", order)), *fake(mode)).code == 0


@pytest.mark.parametrize("interruption", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_run_ends_its_adapter(tmp_path, monkeypatch, interruption):
    monkeypatch.chdir(tmp_path)
    cases = write_cases(asking("stuck", "hang"), asking("waiting", "hang"))
    command = [sys.executable, "-m", "conformance", "run", *cases, "--timeout", "100", *fake()]

    def hear_it():  # background jobs start deaf to SIGINT, and those of nohup to SIGHUP
        signal.signal(getattr(signal, interruption), signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_it) as runner:
        assert eventually(Path("pids").exists)
        os.kill(runner.pid, getattr(signal, interruption))
        assert (runner.wait(30), runner.stderr.read()) == (130, b"")
    assert eventually(adapter_and_child_are_gone)


def test_check_adapter_passes_a_good_adapter_and_the_reference(cli):
    for command in (fake(), []):
        done = cli("check-adapter", *command)
        assert (done.code, "FAIL" in done.out, "keeps UTF-8 text whole" in done.out) == (0, False, True)


@pytest.mark.parametrize(
    ("mode", "message"),
    [
        ("typo", "Did you mean 'stream'"),
        ("lingers", "had to be killed"),
        ("featureless", "declare `ask`"),
        ("forgets", "FAIL  ask: passes every turn on"),
        ("forgets", "FAIL  ask: continues the conversation"),
        ("boasts", "FAIL  usage: reports"),
    ],
)
def test_check_adapter_names_what_is_wrong(cli, mode, message):
    done = cli("check-adapter", *fake(mode))
    assert (done.code, message in done.out) == (1, True)


def test_half_a_character_is_judged_as_the_implementation_s_text(cli):
    done = cli("run", *write_cases(asking("half", "half")), "--json", "r.json", *fake())
    assert (statuses("r.json"), '"po\ufffd"' in done.out, "stderr" in done.out) == (
        {"half": "fail"},
        True,
        False,
    )


def test_every_feature_has_a_probe():
    probes = Corpus()
    probes.read(PROBES)
    assert {feature for probe in probes.cases for feature in probe.features} == set(FEATURES)


def test_check_adapter_notices_each_key_that_an_adapter_leaves_out(cli):
    keys = ["invocations", "received", "trace", "printed", "next_speaker", "added", "agent_name"]
    Path("mute.py").write_text(
        "from msgspec.structs import replace\n"
        "from conformance.adapters.loop import serve_jobs\n"
        "from conformance.adapters.reference import FEATURES, perform\n"
        "from conformance.protocol.wire import Observation\n"
        "async def mute(job):\n"
        f"    blank = {{key: getattr(Observation(), key) for key in {keys}}}\n"
        "    return [replace(seen, **blank) for seen in await perform(job)]\n"
        "serve_jobs(mute, name='mute', version='1', features={f for f in FEATURES if 'kernel' not in f})\n"
    )
    failed = [
        line
        for line in cli("check-adapter", "--", sys.executable, "mute.py").out.splitlines()
        if "FAIL" in line
    ]
    assert [key for key in keys if not any(f"`{key}`" in line for line in failed)] == []


def test_the_probes_ask_for_the_whole_catalogue():
    probes = Corpus()
    probes.read(PROBES)
    assert set(probes.case("probe/ask/catalogue").assistant.tools) == set(CATALOGUE)
