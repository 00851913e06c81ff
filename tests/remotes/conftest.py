"""The servers, and settings under which SDM may reach them."""

import pytest

from tests.admin.suppliers import add_supplier
from tests.remotes.certificates import write_certificate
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


@pytest.fixture
def certificate(tmp_path_factory, monkeypatch):
    path = write_certificate(tmp_path_factory.mktemp("tls") / "certificate.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    return path


@pytest.fixture
def supplier(organization):
    return add_supplier(organization, email="Sales@volta.example")
