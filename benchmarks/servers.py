"""Starting each server on loopback, pinned to one core, and checking what it answers."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Literal

import yaml

from benchmarks.workloads import Workload
from mockserver import MockServer

AIMOCK_VERSION = "1.44.0"
ROOT = Path(__file__).parent.parent
Kind = Literal["ours", "replay", "aimock"]


@dataclass
class Running:
    pid: int
    port: int
    workload: Workload
    seconds_to_first_answer: float

    def verify(self) -> None:
        text = post(self.port, self.workload).decode()
        if not self.workload.is_answered_by(text):
            raise RuntimeError(f"wrong answer: {text[:300]}")

    def resident_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024


def pinned(role: Literal["server", "client"]) -> list[str]:
    cores = sorted(os.sched_getaffinity(0))
    return ["taskset", "-c", str(cores[0] if role == "server" else cores[-1])]


def post(port: int, workload: Workload) -> bytes:
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("POST", workload.path, workload.body, {"content-type": "application/json"})
        return connection.getresponse().read()


@contextmanager
def started(kind: Kind, workload: Workload, settings: dict[str, Any] | None = None) -> Iterator[Running]:
    with tempfile.TemporaryDirectory() as folder:
        port = _free_port()
        command = pinned("server") + _command(kind, workload, settings or {}, Path(folder), str(port))
        began = time.perf_counter()
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=ROOT
        ) as process:
            try:
                _wait_for_answer(process, port, workload)
                server = Running(process.pid, port, workload, time.perf_counter() - began)
                server.verify()
                yield server
            finally:
                process.kill()


def _command(kind: Kind, workload: Workload, settings: dict[str, Any], folder: Path, port: str) -> list[str]:
    file = folder / ("input.json" if kind == "aimock" else "input.yaml")
    if kind == "aimock":
        file.write_text(json.dumps(workload.aimock_fixtures()))
        return ["node", str(_aimock()), "-h", "127.0.0.1", "-p", port, "-f", str(file), "--log-level", "warn"]
    data = workload.cassette(_our_reply(workload)) if kind == "replay" else workload.script() | settings
    file.write_text(yaml.safe_dump(json.loads(json.dumps(data))))  # through JSON, to write no aliases
    command = "replay" if kind == "replay" else "serve"
    return [sys.executable, "-m", "mockserver", command, str(file), "--port", port]


@cache
def _aimock() -> Path:
    folder = ROOT / "build" / f"aimock-{AIMOCK_VERSION}"
    program = folder / "node_modules" / "@copilotkit" / "aimock" / "dist" / "cli.js"
    if not program.exists():
        options = ["--prefix", str(folder), "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(
            ["npm", "install", *options, f"@copilotkit/aimock@{AIMOCK_VERSION}"],
            check=True,
            stdout=sys.stderr,
        )
    return program


def _our_reply(workload: Workload) -> bytes:
    with MockServer(workload.script()) as mock:
        return post(int(mock.origin.rpartition(":")[2]), workload)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _wait_for_answer(process: "subprocess.Popen[bytes]", port: int, workload: Workload) -> None:
    while process.poll() is None:
        try:
            post(port, workload)
            return
        except ConnectionRefusedError:
            time.sleep(0.002)
    raise RuntimeError(f"{process.args!r} did not start: {process.communicate()[1].decode()}")
