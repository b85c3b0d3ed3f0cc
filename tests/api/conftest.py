import socket
import threading
import time

import pytest
import uvicorn
from fastapi.testclient import TestClient

from bowlsight.settings import Settings
from serving.app import create_app
from tests.builders import bearer

ADMIN_KEY = "the-admin-key"


@pytest.fixture
def app(fleet):
    return create_app(fleet, Settings(admin_key=ADMIN_KEY, links={"MLflow": "http://127.0.0.1:5000"}))


@pytest.fixture
def admin(app):
    return TestClient(app, headers=bearer(ADMIN_KEY))


@pytest.fixture
def owner(admin, home):
    """Its addresses are relative to its household's."""
    key = admin.post("/v1/households/home/keys").json()["key"]
    return TestClient(admin.app, base_url="http://testserver/v1/households/home", headers=bearer(key))


@pytest.fixture
def served(app):
    """The app's address on a real socket."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        while not server.started:
            time.sleep(0.01)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
