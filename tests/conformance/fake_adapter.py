"""A tiny adapter that misbehaves on request: at its start by argument, in a job by the question asked."""

import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

MODE = sys.argv[1] if len(sys.argv) > 1 else "good"
GREETING = {"protocol": 1, "name": "fake", "version": "1.0", "features": ["ask"]}


def say(message):
    print(message if isinstance(message, str) else json.dumps(message), flush=True)


def start_child():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    Path("pids.partial").write_text(f"{os.getpid()} {child.pid}")
    Path("pids.partial").replace("pids")


def ask(job, text):
    body = {"model": job["model"], "messages": [{"role": "user", "content": text}]}
    if text == "orphan":
        body["messages"].append({"role": "tool", "tool_call_id": "x", "content": "y"})
    headers = {"content-type": "application/json", "authorization": f"Bearer {job['api_key']}"}
    request = urllib.request.Request(
        job["base_url"] + "/chat/completions", json.dumps(body).encode(), headers
    )
    try:
        with urllib.request.urlopen(request) as response:
            return {"answer": {"text": json.load(response)["choices"][0]["message"]["content"]}}
    except urllib.error.HTTPError as error:
        return {"error": {"kind": "http_error", "status": error.code}}


def report(job):
    questions = [step["turns"][0]["text"] for step in job["steps"]]
    order = questions[0]
    if order in ("crash", "hang", "leave-child"):
        start_child()
        print("last words \x1b[31m", file=sys.stderr, flush=True)
    if order == "crash":
        sys.exit(3)
    if order == "hang":
        time.sleep(120)
    if order == "chatter":
        sys.stderr.write("x" * 1_000_000)
    lies = {
        "nonsense": "Traceback, or so",
        "wrong-job": {"job": 999, "steps": [{}]},
        "no-steps": {"job": job["job"], "steps": []},
        "bad-kind": {"job": job["job"], "steps": [{"error": {"kind": "oops"}}]},
        "guess": {"job": job["job"], "steps": [{"answer": {"text": "pong"}}]},
    }
    return lies.get(order) or {"job": job["job"], "steps": [ask(job, text) for text in questions]}


if MODE == "dies":
    sys.exit("cannot import my framework")
if MODE == "mute":
    start_child()
    time.sleep(120)
if MODE == "windows":
    sys.stdout.reconfigure(encoding="utf-8-sig", newline="\r\n")
say(
    {
        "banner": "Welcome!",
        "future": {**GREETING, "protocol": 2},
        "typo": {**GREETING, "features": ["ask", "straem"]},
        "featureless": {**GREETING, "features": [], "missing": {"ask": "install the asker"}},
    }.get(MODE, GREETING)
)
for line in sys.stdin.buffer:
    with Path("jobs.jsonl").open("ab") as log:
        log.write(line)
    say(report(json.loads(line)))
if MODE == "lingers":
    time.sleep(120)
