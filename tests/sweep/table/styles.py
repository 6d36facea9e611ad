"""Each app's test, written in five styles. These are swept by `test_table.py`."""

import apps
import pytest
import service
from starlette.testclient import TestClient

from mockserver.sweep.names import names_in

pytestmark = pytest.mark.chat_mock(apps.SCRIPT)
each_app = pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name, marks=pytest.mark.chat_mock(sweep_skip=sorted(set(names_in("all")) - set(expected)))
        )
        for name, expected in apps.EXPECTED.items()
    ],
)


@pytest.fixture
def answer(name):
    return getattr(apps, name)()


@each_app
def test_function(name):
    assert getattr(apps, name)() == apps.ANSWER


@each_app
def test_kept_object(name):
    chat = service.Chat(name)
    said = chat.ask()
    assert said == apps.ANSWER


@each_app
def test_fixture(name, answer):
    assert answer == apps.ANSWER


@each_app
def test_endpoint(name):
    response = TestClient(service.web, raise_server_exceptions=False).get(f"/{name}")
    assert response.json() == {"answer": apps.ANSWER}


@each_app
def test_no_assertion(name):
    getattr(apps, name)()
