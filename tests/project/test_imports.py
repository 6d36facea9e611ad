"""What importing a package loads. `make lint` holds the layers."""

import subprocess
import sys

IMPLEMENTATIONS = {
    "reference_impl",
    "openai",
    "semantic_kernel",
    "autogen_agentchat",
    "autogen_core",
    "autogen_ext",
    "agent_framework",
    "agents",
    "langchain",
    "langchain_core",
    "langchain_openai",
    "pydantic_ai",
}


def loaded_by(statement):
    program = f"import sys; {statement}; print(*{{name.partition('.')[0] for name in sys.modules}})"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_the_reference_core_loads_no_model_sdk():
    loaded = loaded_by(
        "from reference_impl import FunctionCallMiddleware, Graph, GroupChat, TextMessage, tool"
    )
    assert loaded & IMPLEMENTATIONS == {"reference_impl"}


def test_the_runner_loads_no_implementation():
    assert loaded_by("import conformance.cli") & IMPLEMENTATIONS == set()
