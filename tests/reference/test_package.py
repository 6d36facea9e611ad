import pickle
import subprocess
import sys

import pytest

import reference_impl
from reference_impl import InvalidArgumentsError, RefusalError, RoundLimitError


def run(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.strip()


def test_an_sdk_is_imported_only_when_a_name_needs_it():
    loaded = "print(sorted({'openai', 'semantic_kernel'} & set(sys.modules)))"
    printed = run(f"import sys, reference_impl; {loaded}; reference_impl.OpenAIChatAgent; {loaded}")
    assert printed.splitlines() == ["[]", "['openai']"]


def test_without_semantic_kernel_the_error_says_what_to_install():
    code = (
        "import sys; sys.modules['semantic_kernel'] = None\n"
        "try: from reference_impl import KernelPluginMiddleware\n"
        "except ImportError as error: print(error)\n"
        "from conformance.adapters.reference import FEATURES, MISSING\n"
        "print(sorted(MISSING), any('kernel' in feature for feature in FEATURES))"
    )
    advice, features = run(code).splitlines()
    assert 'pip install ".[kernel]"' in advice
    assert "'kernel_agent'" in features and "'kernel_plugin'" in features and features.endswith("] False")


def test_every_public_name_imports_from_the_top_level():
    pytest.importorskip("semantic_kernel")
    assert [name for name in reference_impl.__all__ if not hasattr(reference_impl, name)] == []
    assert not hasattr(reference_impl, "OpenAiChatAgent")


@pytest.mark.parametrize(
    "error", [InvalidArgumentsError("bad", "add", "a"), RefusalError("No."), RoundLimitError(3)]
)
def test_errors_cross_a_process_boundary(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (str(error), vars(error))
