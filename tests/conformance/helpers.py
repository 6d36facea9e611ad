import json
import sys
from pathlib import Path

import yaml

FAKE_ADAPTER = Path(__file__).parent / "fake_adapter.py"


def fake(*arguments):
    """The end of a command line that runs the fake adapter."""
    return ["--", sys.executable, str(FAKE_ADAPTER), *map(str, arguments)]


def asking(name, question="hi", expected="pong", **more):
    """A case in which the mock answers `pong`. The fake adapter takes some questions as orders."""
    return {
        "id": f"mine/topic/{name}",
        "title": f"The {name} case",
        "level": "must",
        "requirements": ["MINE-1"],
        "script": {"rules": [{"reply": "pong"}]},
        "assistant": {},
        "steps": [{"do": "ask", "turns": [{"text": question}]}],
        "expect": {"answer": {"text": expected}},
        **more,
    }


def write_cases(*cases):
    """Writes cases/mine.yaml in the current folder, and returns the arguments that select it."""
    requirements = [{"id": "MINE-1", "level": "must", "text": "The answer is what the model said."}]
    Path("cases").mkdir(exist_ok=True)
    content = {"version": 1, "requirements": requirements, "cases": list(cases)}
    Path("cases/mine.yaml").write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")
    return ["--cases", "cases"]


def read_json(path):
    return json.loads(Path(path).read_bytes())


def statuses(path):
    return {case["id"].rpartition("/")[2]: case["status"] for case in read_json(path)["cases"]}
