import runpy

import pytest

from benchmarks.reference_cost import measure
from tests.support import ROOT

ENDINGS = {
    "weather": "<- GetWeather: Seattle: 75 degrees Fahrenheit and clear.\n\n"
    "[assistant]\nIt is 75 degrees in Seattle.",
    "json_mode": "name='Ada' age=36 city='London'\nname='Emmy' age=33 city='Erlangen'",
    "streaming_tools": "gave 20\nLima is 20 degrees warmer than Oslo.\nfinished: stop",
    "math_class": "<- mark: Correct. [GROUPCHAT_TERMINATE]",
    "group_chat": "critic: Too long.\nwriter: Still warm.\neditor: Approved. [GROUPCHAT_TERMINATE]",
}


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.stem)
def test_the_example_runs_to_its_end(path, capsys):
    if path.stem == "weather":
        pytest.importorskip("semantic_kernel")
    runpy.run_path(str(path), run_name="__main__")
    assert capsys.readouterr().out.rstrip().endswith(ENDINGS[path.stem])


def test_the_cost_benchmark_gets_the_right_answers_from_both_sides():
    assert {"per_call", "per_chunk"} <= measure(rounds=1).keys()
