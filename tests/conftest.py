import os
import shutil

import pytest

from tests.support import NO_EVIDENCE, evidence_folder

pytest_plugins = ["pytester", "tests.browser"]

os.environ.update(AZURE_TELEMETRY_DISABLED="true", OTEL_SDK_DISABLED="true", DO_NOT_TRACK="1")


@pytest.fixture(scope="session")
def evidence():
    folder = evidence_folder()
    if folder is None:
        pytest.skip(NO_EVIDENCE)
    assert folder.is_dir(), f"CHAT_CONFORMANCE_EVIDENCE names {folder}, which is not a folder"
    return folder


# Module scope: while Playwright runs it owns this thread's event loop, which async tests need.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
