"""A file appears whole on real SFTP, S3 and HTTP servers, also after they have refused, hung or broken off."""

from types import SimpleNamespace
from uuid import uuid4

import pytest

from imports.destinations.models import Destination
from imports.destinations.transports import object_url
from tests.admin.suppliers import add_supplier, deliver, prices
from tests.remotes.servers import HOST, PASSWORD, Line, Page
from tests.sending.receivers import name_in, retry, rows_in, settle

MANY = {f"article-{number}": 10 for number in range(3000)}


@pytest.fixture(params=["sftp", "s3", "http"])
def server(request):
    """Behind a line that can fail. `files()` has what its owner would take for finished."""
    real = request.getfixturevalue({"sftp": "ssh", "s3": "s3", "http": "web"}[request.param])
    with Line(real.port) as line:
        at, folder, login = f"{HOST}:{line.port}", f"in {uuid4().hex}", {"username": "sdm", "password": PASSWORD}
        if request.param == "sftp":
            (real.folder / folder).mkdir()
            settings = {"url": f"sftp://{at}/{folder}", **login}
            files = lambda: {path.name: path.read_bytes() for path in real.folder.glob("in*/*.csv")}  # noqa: E731
        elif request.param == "s3":
            folder = folder.replace(" ", "-")  # moto cannot check the signature of a path that is encoded
            settings = {"url": f"s3://erp/{folder}/", "endpoint": f"http://{at}", **real.keys}
            files = lambda: real.files(folder)  # noqa: E731
        else:
            real.pages["/in"] = lambda call: Page(status=200 if call.headers["Authorization"] == "Bearer ok" else 401)
            settings = {"url": f"http://{at}/in", "token": "ok"}

            def files():
                whole = (call for call in real.requests if len(call.body) == int(call.headers["Content-Length"]))
                return {name_in(call): call.body for call in whole if call.headers["Authorization"] == "Bearer ok"}

        yield SimpleNamespace(line=line, settings=settings, files=files, real=real)


def test_no_fault_loses_a_change_or_leaves_half_a_file(api, organization, server, settings):
    deliver(supplier := add_supplier(organization), prices(**MANY))
    pk = api.add("destinations/", name="ERP", project=supplier.project_id, content="changes", **server.settings)
    for fault in ("refuse", "hang", "cut", "guard"):
        server.line.fault, server.line.cut_after = None if fault == "guard" else fault, 40_000
        settings.SDM_REMOTE_SILENCE_SECONDS = 0.7 if fault == "hang" else 30
        settings.SDM_ALLOWED_PRIVATE_HOSTS, before = [] if fault == "guard" else [HOST], server.line.connections
        retry()
        assert server.files() == {}, fault
    assert server.line.connections == before
    codes = [entry["code"] for entry in api.get(f"destinations/{pk}/log/").json()["results"]]
    assert codes == ["remote_refused", "remote_cut_off", "remote_timeout", "remote_unreachable"]

    deliver(supplier, prices(**MANY | {"article-7": 11}))
    settings.SDM_ALLOWED_PRIVATE_HOSTS = [HOST]
    retry()
    first, second = (rows_in(server.files()[f"articles-0000000{number}.csv"]) for number in (1, 2))
    assert [row["sku"] for row in first] == list(MANY)
    assert second == [{"supplier": "Volta", "sku": "article-7", "price": "11", "mode": "update"}]
    if folder := getattr(server.real, "folder", None):
        assert len(list(folder.glob("*/*"))) == 2 and Destination.objects.get().host_key


def test_wrong_credentials_break_it_and_right_ones_mend_it(api, organization, server):
    deliver(supplier := add_supplier(organization), prices(A=10))
    secret = "token" if "token" in server.settings else "password"
    pk = api.add("destinations/", name="ERP", project=supplier.project_id, **server.settings | {secret: "wrong"})
    settle()
    assert api.get(f"destinations/{pk}/").json()["broken_since"] and server.files() == {}
    answer = api.patch(f"destinations/{pk}/", {secret: server.settings[secret], "pause_minutes": 0})
    assert secret not in answer.json()
    settle(), deliver(supplier, prices(A=11)), settle()
    assert server.files() == {"articles.csv": b"supplier,sku,price\nVolta,A,11\n"}
    assert api.get(f"destinations/{pk}/").json()["broken_since"] is None


def test_a_bucket_needs_keys_of_its_own(api, organization, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "ours"), monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "ours")
    body = {"name": "ERP", "project": add_supplier(organization).project_id, "url": "s3://erp"}
    assert api.faults(api.post("destinations/", body)) == ["username"]


def test_the_address_of_an_object():
    assert (
        object_url("", "eu-west-1", "erp", "/in/ä 1.csv") == "https://erp.s3.eu-west-1.amazonaws.com/in/%C3%A4%201.csv"
    )
    assert object_url("", "eu-west-1", "erp.eu", "a.csv") == "https://s3.eu-west-1.amazonaws.com/erp.eu/a.csv"
    assert object_url("https://s3.example/", "auto", "erp", "/../x//a.csv") == "https://s3.example/erp/x/a.csv"
