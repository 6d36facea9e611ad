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


def ask(job, history, turns):
    history += [{"role": turn["role"], "content": turn["text"]} for turn in turns]
    body = {"model": job["model"], "messages": history[-1:] if MODE == "forgets" else history}
    if turns[0]["text"] == "orphan":
        body["messages"].append({"role": "tool", "tool_call_id": "x", "content": "y"})
    if turns[0]["text"] == "stream":
        body["stream"] = True
    headers = {"content-type": "application/json", "authorization": f"Bearer {job['api_key']}"}
    request = urllib.request.Request(
        job["base_url"] + "/chat/completions", json.dumps(body).encode(), headers
    )
    try:
        with urllib.request.urlopen(request) as response:
            text = json.load(response)["choices"][0]["message"]["content"]
        history.append({"role": "assistant", "content": text})
        return {"error": {"kind": "other"}} if MODE == "always-raises" else {"answer": {"text": text}}
    except urllib.error.HTTPError as error:
        return {"error": {"kind": "http_error", "status": error.code}}


def report(job):
    order = job["steps"][0]["turns"][0]["text"]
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
        "deep": f'{{"job": {job["job"]}, "steps": [{{"answer": {{"output": {"[" * 600}{"]" * 600}}}}}]}}',
        "half": {"job": job["job"], "steps": [{"answer": {"text": "po\ud83c"}}]},
    }
    instructions = job["assistant"]["instructions"]
    history = [{"role": "system", "content": instructions}] if instructions else []
    return lies.get(order) or {
        "job": job["job"],
        "steps": [ask(job, history, step["turns"]) for step in job["steps"]],
    }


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
        "boasts": {**GREETING, "features": ["ask", "usage"]},
        "tuned": {**GREETING, "settings": {"rounds=10": "to finish a loop"}},
        "featureless": {**GREETING, "features": [], "missing": {"ask": "install the asker"}},
    }.get(MODE, GREETING)
)
for line in sys.stdin.buffer:
    with Path("jobs.jsonl").open("ab") as log:
        log.write(line)
    say(report(json.loads(line)))
if MODE == "lingers":
    time.sleep(120)
