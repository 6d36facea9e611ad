"""Install the project as users do, outside the checkout, and try its three uses there.

It installs the committed state: a wheel built from a clone, and the clone's git URL.
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
_PACKAGES = ("mockserver", "reference_impl", "conformance")
_FIXTURE_TEST = """
from openai import OpenAI

def test_fixture(chat_mock):
    chat_mock.load({"replies": ["pong"]})
    reply = OpenAI().chat.completions.create(model="m", messages=[{"role": "user", "content": "ping"}])
    assert reply.choices[0].message.content == "pong"
"""


def _run(*command: object, cwd: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    _require(done.returncode == 0, f"{command} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise SystemExit(f"check-install: {problem}")


def _build_wheel(clone: Path) -> Path:
    _run(sys.executable, "-m", "build", "--outdir", clone.parent, clone, cwd=clone.parent)
    wheel = next(clone.parent.glob("*.whl"))
    tracked = _run("git", "ls-files", *_PACKAGES, cwd=clone).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        missing = {*tracked, *(f"{package}/py.typed" for package in _PACKAGES)} - set(archive.namelist())
    _require(not missing, f"the wheel lacks {sorted(missing)}")
    return wheel


def _try_suite(scripts: Path, home: Path, kernel: bool) -> None:
    _run(scripts / "chat-conformance", "run", "--json", "results.json", "--html", "report.html", cwd=home)
    cases = json.loads((home / "results.json").read_bytes())["cases"]
    hints = [case["reason"] for case in cases if "kernel" in case.get("reason", "")]
    _require(bool(hints) != kernel, f"{len(hints)} kernel cases are unsupported")
    _require(all("pip install" in hint for hint in hints), "an unsupported case does not say what to install")


def _try_server(scripts: Path, home: Path) -> None:
    (home / "script.yaml").write_text("replies: [pong]\n", encoding="utf-8")
    command = [str(scripts / "chat-mock"), "serve", "script.yaml", "--port", "0"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            base_url = server.stdout.readline().strip().removeprefix("OPENAI_BASE_URL=")
            body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "ping"}]}).encode()
            headers = {"content-type": "application/json", "authorization": "Bearer any"}
            answer = _fetch(urllib.request.Request(f"{base_url}/chat/completions", body, headers))
            _require(b'"pong"' in answer, "chat-mock serve gave a wrong answer")
            _require(b"<html" in _fetch(base_url.removesuffix("/v1") + "/_mock/"), "no inspector page")
        finally:
            server.terminate()


def _fetch(request: str | urllib.request.Request) -> bytes:
    with urllib.request.urlopen(request, timeout=30) as response:
        return bytes(response.read())


def _try_source(source: str, home: Path) -> None:
    venv.create(home / "env", with_pip=True)
    scripts = home / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    (home / "test_fixture.py").write_text(_FIXTURE_TEST, encoding="utf-8")
    for extra in ("", "[kernel]"):
        requirement = f"chat-conformance{extra} @ {source}"
        _run(scripts / "pip", "install", "-c", ROOT / "constraints.txt", requirement, "pytest", cwd=home)
        _try_suite(scripts, home, kernel=bool(extra))
        _try_server(scripts, home)
        _run(scripts / "pytest", "test_fixture.py", cwd=home)
        print(f"ok: {home.name}, {'with' if extra else 'without'} the kernel extra", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch) / "clone"
        _run("git", "clone", "--quiet", ROOT, clone, cwd=ROOT)
        git_url = clone.as_uri().replace("file://", "git+file://localhost")  # an older pip wants a host
        for name, source in (("wheel", _build_wheel(clone).as_uri()), ("git", git_url)):
            _try_source(source, Path(scratch) / name)


if __name__ == "__main__":
    main()
