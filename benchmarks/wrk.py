"""One run of wrk against a server. Any error or wrong answer stops the benchmark."""

import re
import subprocess
import tempfile
from typing import NamedTuple

from benchmarks.servers import Running, pinned

CONNECTIONS = 32


class Load(NamedTuple):
    requests: int
    per_second: float


def load(server: Running, seconds: int) -> Load:
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write('wrk.method = "POST"\nwrk.headers["Content-Type"] = "application/json"\n')
        script.write('wrk.headers["Authorization"] = "Bearer sk-benchmark"\n')
        script.write(f"wrk.body = [==[{server.workload.body.decode()}]==]\n")
        script.flush()
        url = f"http://127.0.0.1:{server.port}{server.workload.path}"
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout", "30s", "-s", script.name]
        report = subprocess.check_output([*pinned("client"), "wrk", *options, url], text=True)
    if "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    server.verify()
    [requests], [rate] = (
        re.findall(r"(\d+) requests in", report),
        re.findall(r"Requests/sec:\s+(\S+)", report),
    )
    return Load(int(requests), float(rate))
