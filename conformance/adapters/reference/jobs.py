"""What the adapter declares, and where each job goes."""

from importlib.util import find_spec

from conformance.adapters.reference import assistant
from conformance.adapters.reference.steps import perform_steps
from conformance.protocol.wire import Job, Observation

_KERNEL_FEATURES = ("kernel_plugin", "kernel_agent", "kernel_content", "plugin_stream", "web_search_plugin")
_INSTALL_KERNEL = 'install Semantic Kernel: pip install "semantic-kernel>=1.45,<2"'

MISSING = {} if find_spec("semantic_kernel") else dict.fromkeys(_KERNEL_FEATURES, _INSTALL_KERNEL)
FEATURES = {
    "stream",
    "images",
    "openai_agent",
    "gpt_agent",
    "scripted_agent",
    "function_call",
    "derived_functions",
    "print",
    "trace",
    "orchestrator",
    "group_chat",
    "cancellation",
    "wire_tools",
    *_KERNEL_FEATURES,
    *assistant.FEATURES,
} - MISSING.keys()


async def perform(job: Job) -> list[Observation]:
    if job.assistant is not None:
        return await assistant.perform_asks(job)
    return await perform_steps(job)
