"""`chat-mock sweep`."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from mockserver import MockServer
from mockserver.cli import main
from tests.mock.helpers import COMMAND, wait_until
from tests.support import ROOT

APP = """
import json, os, sys, time, urllib.request

body = {"model": "m", "messages": [{"role": "user", "content": "hi"}], "stream": True}
text, finish, thought = "", None, ""
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
for line in urllib.request.urlopen(url, json.dumps(body).encode()):
    if line.startswith(b"data: {"):
        choice = json.loads(line[6:])["choices"][0]
        text += choice["delta"].get("content") or ""
        thought += choice["delta"].get("reasoning_content") or ""
        finish = choice["finish_reason"]
"""
NODE_APP = """
export async function ask() {
  const body = JSON.stringify({ model: "m", messages: [{ role: "user", content: "hi" }], stream: true });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
  let text = "";
  for (const line of (await response.text()).split("\\n").filter((line) => line.startsWith("data: {"))) {
    const choice = JSON.parse(line.slice(6)).choices[0];
    if (choice.finish_reason === "length") return "Sorry.";
    text += choice.delta.content ?? "";
  }
  return text;
}
"""
NODE_TEST = """
import assert from "node:assert";
import test from "node:test";
import { ask } from "./app.mjs";

test("asks", async () => assert.strictEqual(await ask(), "It is sunny in Paris."));
"""
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="no Node on PATH")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    monkeypatch.chdir(project)
    (project / "script.yaml").write_text("replies: [It is sunny in Paris.]")
    return project


@pytest.fixture
def sweep(folder, capsys):
    def run(ending, *options, command=(sys.executable, "-S", "app.py")):
        (folder / "app.py").write_text(APP + ending)
        status = main(["sweep", "script.yaml", *options, "--", *command])
        out, err = capsys.readouterr()
        verdicts = dict(line.partition("]")[2].split() for line in err.splitlines() if line.startswith("["))
        return status, verdicts, out + err

    return run


def test_a_command_is_judged_by_its_status_and_what_it_prints(sweep):
    only = "--only=azure,no-space,reasoning-first,cut-text,rate-limit,interleave"
    status, verdicts, report = sweep("print(time.time(), thought, text)", only)

    assert status == 1
    assert verdicts == {
        "azure": "broke",
        "interleave": "untried",
        "reasoning-first": "passed",  # it prints more, and loses nothing
        "no-space": "broke",
        "cut-text": "silent",
        "rate-limit": "noticed",
    }
    assert "BROKE: IndexError: list index out of range\n   Raised at app.py:9\n" in report
    assert "no longer prints what the model said." in report
    assert "parallel tool calls in a stream [interleave]" in report


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ("print(text); sys.exit(finish != 'stop')", "noticed"),
        ("print(text); finish or print('cut', file=sys.stderr)", "noticed"),
        ("print(text if finish else 'Sorry.')", "noticed"),
        ("sys.exit(0 if text.endswith('.') else 'no full stop in ' + text)", "noticed"),
        ("print('done')", "unchecked"),
        ("print(text); open('status', 'w').write(str(finish == 'stop'))", "unchecked"),
    ],
)
def test_a_command_that_reacts_is_not_accused(sweep, ending, verdict):
    status, verdicts, _ = sweep(ending, "--only=crlf,cut-text")

    assert (status, verdicts["cut-text"]) == (0, verdict)


STORES = """
import logging, socket, sqlite3, subprocess
port, elsewhere = int(os.environ["STORE_PORT"]), os.environ["ELSEWHERE"]
def send(data):
    with socket.create_connection(("127.0.0.1", port)) as store:
        store.sendall(data.encode())
def insert(*row):
    with sqlite3.connect(elsewhere + "/db") as db:
        db.execute("create table if not exists answers(text, whole)")
        db.execute("insert into answers values (?, ?)", row)
print(text)
"""


@pytest.fixture
def store(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setenv("STORE_PORT", str(listener.getsockname()[1]))
        monkeypatch.setenv("ELSEWHERE", str(tmp_path))
        yield


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ("if not finish: send('cut')", "unchecked"),
        ("send(f'whole:{int(bool(finish))}|g')", "unchecked"),
        ("insert(text, bool(finish))", "unchecked"),
        ("open(elsewhere + '/log', 'a').write(f'whole: {bool(finish)} ')", "unchecked"),
        ("if not finish: subprocess.run([sys.executable, '-S', '-c', ''])", "unchecked"),
        ("sys.modules['psycopg2'] = sys", "unchecked"),
        ("logging.basicConfig(level='INFO'); finish or logging.info('cut')", "unchecked"),
        ("finish or logging.warning('cut; see the DEBUG log')", "noticed"),
        ("logging.basicConfig(level='DEBUG'); logging.debug('whole: %s', bool(finish))", "silent"),
        ("send(text); send(str(time.time())); insert(text, True)", "silent"),
    ],
)
def test_what_a_python_command_sends_elsewhere_is_seen(sweep, store, ending, verdict):
    _, verdicts, report = sweep(STORES + ending, "--only=cut-text", "-v", command=(sys.executable, "app.py"))

    assert verdicts == {"cut-text": verdict}, report


def test_a_command_that_reports_only_a_whole_reply_is_not_accused(sweep, store):
    ending = STORES + "if finish == 'stop': send('done')"

    _, verdicts, report = sweep(ending, "--only=length-text", command=(sys.executable, "app.py"))

    assert verdicts == {"length-text": "unchecked"}
    assert "Only for a whole reply does it give" in report


@needs_node
@pytest.mark.parametrize(("data", "verdict"), [("String(+finished)", "unchecked"), ("text", "silent")])
def test_what_a_node_command_sends_elsewhere_is_seen(sweep, folder, store, data, verdict):
    app = NODE_APP.replace(
        'if (choice.finish_reason === "length") return "Sorry.";', "finished ||= !!choice.finish_reason;"
    )
    (folder / "app.mjs").write_text(f"""{app}
import net from "node:net";
let finished = false;
const text = await ask();
console.log(text);
const store = net.connect(process.env.STORE_PORT, "127.0.0.1");
store.write({data}, () => store.destroy());
""")

    assert sweep("", "--only=cut-text", command=("node", "app.mjs"))[1] == {"cut-text": verdict}


def test_a_missing_attribute_is_a_crash_though_a_class_raises_it(sweep):
    model = "class Model:\n  def __getattr__(self, name):\n    raise AttributeError(name)\n"

    assert sweep(model + "finish or Model().text", "--only=cut-text")[1] == {"cut-text": "broke"}


def test_a_commands_own_sitecustomize_still_runs(sweep, folder, monkeypatch):
    (folder / "sitecustomize.py").write_text("ran = True")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    ending = "import sitecustomize; print(sitecustomize.ran, text)"

    assert sweep(ending, "--only=cut-text", command=(sys.executable, "app.py"))[1] == {"cut-text": "silent"}


@pytest.mark.parametrize("mode", "wa")
def test_an_answer_that_goes_to_a_file_is_judged_and_left_as_a_healthy_run_leaves_it(sweep, folder, mode):
    verdicts = sweep(f"with open('answer', {mode!r}) as file: file.write(text)", "--only=cut-text")[1]

    assert verdicts == {"cut-text": "silent"}
    assert (folder / "answer").read_text() == "It is sunny in Paris."


def test_a_file_that_the_healthy_run_did_not_write_is_never_lost(
    sweep, folder, monkeypatch, tmp_path_factory
):
    aside = tmp_path_factory.mktemp("aside")
    monkeypatch.setattr("tempfile.tempdir", str(aside))
    (folder / "notes").write_text("before")
    ending = (
        "print(text)\nif not finish: open('errors', 'w').write('cut'); open('notes', 'w').write('edited')"
    )

    report = sweep(ending, "--only=cut-text")[2]

    assert not (folder / "errors").exists()
    assert {file.read_text() for file in aside.rglob("errors")} == {"cut"}
    assert (folder / "notes").read_text() == "edited"
    assert f"moved to {aside}" in report and "left as they are: notes" in report


def test_a_runners_timings_and_order_do_not_hide_silence(sweep):
    ending = "print(*(['a 900ms', 'b'] if finish else ['b', 'a 1.2s']), text, sep='\\n')"

    assert sweep(ending, "--only=cut-text")[1] == {"cut-text": "silent"}


def test_an_exception_of_any_name_is_shown(sweep):
    report = sweep("class Cut(Exception): pass\nif not finish: raise Cut('early')", "--only=cut-text", "-v")[
        2
    ]

    assert "noticed: It raised Cut: early" in report.replace("__main__.", "")  # as Python 3.10 names it


def test_the_rerun_command_and_the_script_reproduce_the_finding(sweep, folder):
    status, _, report = sweep("print(text)", "--only=crlf,cut-text", "--strict", "--out=found")
    rerun = shlex.split(report.partition("Rerun")[2].splitlines()[0])
    use = next(
        line for line in (folder / "found/cut-text.yaml").read_text().splitlines() if "mock run" in line
    )

    assert status == main(rerun[1:]) == 1
    assert subprocess.check_output([*COMMAND, *shlex.split(use)[2:]], text=True) == "It is\n"


def test_known_findings_do_not_fail_the_sweep(sweep, folder):
    first = sweep("print(text)", "--only=azure", "--json=found.json")[0]
    [finding] = json.loads((folder / "found.json").read_text())["findings"]
    known, _, _ = sweep("print(text)", "--only=azure", "--known=found.json")
    new, _, _ = sweep("print(text)", "--only=azure,cut-text", "--known=found.json")

    assert (finding["verdict"], finding["changes"], finding["place"]) == ("broke", ["azure"], "app.py:9")
    assert (first, known, new) == (1, 0, 1)


def test_a_long_wait_is_not_called_a_hang_and_is_ended_with_all_that_it_started(sweep, folder):
    child = "import os, time; print(os.getpid(), file=open('../pid', 'w'), flush=True); time.sleep(60)"
    ending = f"import subprocess\nif not finish: subprocess.run([sys.executable, '-S', '-c', {child!r}])"
    _, verdicts, report = sweep(ending, "--only=cut-text", "--timeout=3")

    assert verdicts == {"cut-text": "unchecked"}
    assert "It may be backing off" in report
    wait_until(lambda: not is_running(int((folder.parent / "pid").read_text())))


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        (
            [sys.executable, "-c", "raise SystemExit('no key')"],
            [],
            "no key\nchat-mock: the command fails with",
        ),
        ([sys.executable, "-c", ""], [], "made no model request"),
        (["no-such-program"], [], "no-such-program"),
        ([], [], "name the command after --"),
        (["true"], ["--skip=cut_text"], "Did you mean 'cut-text'?"),
        ([sys.executable, "app.py"], ["--only=interleave"], "nothing could be judged"),
    ],
)
def test_a_sweep_that_cannot_judge_says_why(sweep, command, options, message):
    status, _, output = sweep("", *options, command=command)

    assert status == 2
    assert message in output


@needs_node
def test_a_node_test_suite(sweep, folder):
    (folder / "app.mjs").write_text(NODE_APP)
    (folder / "app.test.mjs").write_text(NODE_TEST)
    _, verdicts, report = sweep("", "--only=azure,cut-text,length-text", command=["node", "--test"])

    assert verdicts == {"azure": "broke", "cut-text": "silent", "length-text": "noticed"}
    assert "BROKE: TypeError: Cannot read properties of undefined" in report
    assert "Raised at app.mjs:8" in report


def sweep_node_test(sweep, folder, app, body, *options):
    (folder / "app.mjs").write_text(NODE_APP.replace("return text;", app))
    (folder / "app.test.mjs").write_text(
        NODE_TEST.replace('assert.strictEqual(await ask(), "It is sunny in Paris.")', body)
    )
    return sweep("", *options, command=["node", "app.test.mjs"])


@needs_node
@pytest.mark.parametrize(
    ("app", "body", "verdict"),
    [
        (
            "return { text, cut: !text.endsWith('.') };",
            "{ const r = await ask();\nassert.equal(r.text.length, 21) }",
            "unchecked",
        ),
        (
            "text.endsWith('.') || console.warn('cut'); return text;",
            "assert.match(await ask(), /Paris/)",
            "noticed",
        ),
        ("return text.endsWith('.') ? text : new Promise(() => {});", "assert.ok(await ask())", "hung"),
        (
            "try { null.x } catch (error) { console.log(error) } return text;",
            "assert.equal(await ask(), 'It is sunny in Paris.')",
            "silent",
        ),
    ],
)
def test_a_node_test_is_judged_only_on_what_it_shows(sweep, folder, app, body, verdict):
    assert sweep_node_test(sweep, folder, app, body, "--only=cut-text")[1] == {"cut-text": verdict}


@needs_node
@pytest.mark.parametrize(
    ("request_to_proxy", "message"),
    [
        ("fetch(`${process.env.HTTP_PROXY}/v1/chat/completions`, { method: 'POST' })", "called 127.0.0.1"),
        ("fetch(`${process.env.HTTP_PROXY}/weather`, { method: 'POST' })", "Run again unchanged, it fails"),
    ],
)
def test_a_node_rerun_does_not_leave_the_machine(folder, capsys, monkeypatch, request_to_proxy, message):
    """A server of the test's own stands for the proxy that leads to every real host."""
    with MockServer() as proxy, MockServer({"rules": [{"reply": "Hi."}]}) as local:
        monkeypatch.setenv("HTTP_PROXY", proxy.origin)
        monkeypatch.setenv("OPENAI_BASE_URL", local.base_url)
        (folder / "app.mjs").write_text(f"{NODE_APP}\nawait ask(); await {request_to_proxy};")

        status = main(["sweep", "--only=crlf", "--", "node", "app.mjs"])

    assert (status, len(proxy.requests)) == (2, 1)
    assert message in " ".join("".join(capsys.readouterr()).split())


@needs_node
def test_tests_that_load_their_own_scripts_with_the_npm_package(folder, capsys, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    (folder / "web").mkdir()
    (folder / "script.yaml").rename(folder / "web/own.yaml")
    (folder / "web/app.mjs").write_text(NODE_APP)
    package = (ROOT / "node/src/node-test.js").as_uri()
    mocked = f'import plugin from "{package}";\nplugin.useChatMock({{ script: "own.yaml" }});'
    (folder / "web/app.test.mjs").write_text(mocked + NODE_TEST)
    in_web = "process.chdir('web'); import('./web/app.test.mjs')"
    (folder / "main.cjs").write_text(in_web)

    assert main(["sweep", "--only=azure,cut-text", "--", "node", "main.cjs"]) == 1
    report = capsys.readouterr().out
    assert ". BROKE: TypeError" in report and ". SILENT: A stream that was cut short" in report
    assert "chat-mock sweep --only azure -- node main.cjs" in report


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_reports_what_was_found(folder):
    (folder / "app.py").write_text(APP + "if not finish: open('../stalled', 'w'); time.sleep(60)")
    words = [*COMMAND, "sweep", "script.yaml", "--only=azure,cut-text", "--", sys.executable, "app.py"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        wait_until((folder.parent / "stalled").exists, 60)
        process.send_signal(signal.SIGINT)
        report = process.stdout.read()

    assert process.returncode == 130
    assert "1. BROKE: IndexError" in report
    assert "Interrupted" in report
