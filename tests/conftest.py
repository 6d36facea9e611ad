import os
import signal

import pytest

from tests.support import NO_EVIDENCE, evidence_folder

pytest_plugins = ["pytester", "tests.browser", "tests.guard"]

os.environ.update(AZURE_TELEMETRY_DISABLED="true", OTEL_SDK_DISABLED="true", DO_NOT_TRACK="1")
# A shell ignores SIGINT for a background job. Children would inherit that, and miss their Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def evidence():
    folder = evidence_folder()
    if folder is None:
        pytest.skip(NO_EVIDENCE)
    assert folder.is_dir(), f"CHAT_CONFORMANCE_EVIDENCE names {folder}, which is not a folder"
    return folder
