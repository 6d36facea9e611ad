"""Each framework that is judged has a recipe, and a recipe's own project pins what its adapter pins."""

import json
import re

from conformance.adapters.registry import ADAPTERS
from tests.support import ROOT

RECIPES = ROOT / "examples" / "frameworks"


def read(path):
    return (RECIPES / path).read_text(encoding="utf-8")


def test_the_manual_lists_a_recipe_for_each_framework():
    manual = (ROOT / "docs/guides/testing.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"\(\.\./\.\./examples/frameworks/with_(\w+)", manual))
    frameworks = ADAPTERS.keys() - {"reference", "autogen-net"}
    on_anthropic = {path.stem.removeprefix("with_") for path in RECIPES.glob("with_*anthropic*")}
    assert listed == {name.replace("-", "_") for name in frameworks} | on_anthropic


def test_the_node_recipe_pins_what_is_judged():
    pins = json.loads(read("with_openai_node/package.json"))["dependencies"]
    assert pins == ADAPTERS["openai-node"].packages


def test_the_go_recipe_pins_what_is_judged():
    pins = re.findall(r"^require (\S+) v(\S+)$", read("with_openai_go/go.mod"), re.MULTILINE)
    assert dict(pins) == ADAPTERS["openai-go"].packages


def test_the_java_recipe_pins_what_is_judged():
    pins = re.findall(r"<langchain4j.version>(.+)</", read("with_langchain4j/pom.xml"))
    assert set(pins) == set(ADAPTERS["langchain4j"].packages.values())
