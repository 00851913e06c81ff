"""The servers, and settings under which SDM may reach them."""

import pytest

from tests.remotes.servers import HOST, HttpServer, SftpServer


@pytest.fixture(autouse=True)
def _loopback(settings):
    settings.SDM_ALLOWED_PRIVATE_HOSTS = [HOST]


@pytest.fixture
def web():
    with HttpServer() as server:
        yield server


@pytest.fixture
def ssh(tmp_path):
    with SftpServer(tmp_path) as server:
        yield server
