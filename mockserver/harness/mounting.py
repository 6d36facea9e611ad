"""Mounts for tests that run one after another, and may share a client."""

from mockserver.in_process import MockServer, Mount, Source
from mockserver.server.mounts import PREFIX

_RUNNING_TEST = "running-test"


def server_for_tests() -> MockServer:
    """Without kept-alive connections: a shared async client would carry one into the next test's loop."""
    return MockServer(keep_alive=False)


def mount_for_test(server: MockServer, source: Source, label: str) -> Mount:
    """While it is mounted, it also answers at the URLs of the tests before it."""
    mount = server.mount(source, label=label)
    server._mounts.test_ids.add(mount.id)
    return mount


def session_environment(server: MockServer) -> dict[str, str]:
    """Variables that lead to whichever test is running, and between tests to the server's own script."""
    server._mounts.test_ids.add(_RUNNING_TEST)
    server._mounts.between_tests = server._mounted
    url = f"{server.origin}{PREFIX}{_RUNNING_TEST}/v1"
    return {name: url if value == server.base_url else value for name, value in server.environment.items()}
