"""Several machines, played by processes with data folders of their own, that share PostgreSQL, Redis and a bucket.

They run what the Dockerfile installs: the wheel and its extras, with no library of the tests.
"""

import ast
import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import boto3
import pytest

from tests.e2e.api import Api, new_token
from tests.e2e.installing import CHECKOUT, install
from tests.e2e.service import Redis, Service, free_port, is_listening, wait_for
from tests.postgres import Postgres

AS_NUMBER = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
DOCKERFILE = CHECKOUT / "deploy" / "Dockerfile"
SERVERS = ("SDM_DATABASE_URL", "SDM_BROKER_URL")
# Made-up credentials and no configuration files, so that boto3 talks to the local server alone.
AWS = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "no_proxy": "127.0.0.1",
}


@contextmanager
def running(command, environment, log):
    with log.open("w") as stream, subprocess.Popen(command, env=environment, stdout=stream, stderr=stream) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed"), re.search(r"/source(\[.*\])", DOCKERFILE.read_text())[1])


@pytest.fixture
def shared(tmp_path, monkeypatch):
    """The settings that every machine has."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in AWS.items():
        monkeypatch.setenv(name, value)
    port = free_port()
    moto = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]
    with running(moto, os.environ, tmp_path / "s3.log"), Postgres() as postgres, Redis(tmp_path) as redis:
        wait_for(lambda: is_listening(port), "the S3 server")
        endpoint = f"http://127.0.0.1:{port}"
        boto3.Session("test", "test").client("s3", "us-east-1", endpoint_url=endpoint).create_bucket(Bucket="sdm")
        yield {
            "SDM_DATABASE_URL": postgres.url,
            "SDM_BROKER_URL": redis.url,
            "SDM_S3_BUCKET": "sdm",
            "SDM_S3_ENDPOINT_URL": endpoint,
            "SDM_S3_REGION": "us-east-1",
            "SDM_SECRET_KEY": "shared by all machines",
            "SDM_WORKERS": "1",
        }


def test_two_workers_and_a_web_server_share_nothing_but_the_servers(installed, shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(Service, "program", installed)
    machines = {name: Service(tmp_path / name, **shared) for name in ("web", "first", "second", "quick")}
    token, port = new_token(machines["web"], "Scale"), free_port()
    api = Api(f"http://127.0.0.1:{port}", token)

    def start(name, *command):
        return running([*installed, *command], machines[name].environment, tmp_path / f"{name}.log")

    def jobs_of(name):
        return set(map(int, re.findall(r"job (\d+): attempt", (tmp_path / f"{name}.log").read_text())))

    with ExitStack() as stack:
        stack.enter_context(start("web", "web", "--bind", f"127.0.0.1:{port}"))
        for name in ("first", "second"):
            stack.enter_context(start(name, "worker"))
        stack.enter_context(start("quick", "worker", "--queue", "quick"))
        wait_for(lambda: is_listening(port), "the web server")

        # Larger than one ranged read from the bucket.
        prices = b"sku,price\n" + b"".join(b"%020d,1.50\n" % n for n in range(100_000)) + b"x,free\n"
        job = api.finished(api.upload("jobs/", prices, project=api.add("projects/", name="P", steps=[AS_NUMBER])))
        assert (job["status"], job["rows"]["output"], job["rows"]["rejected"]) == ("review", 100_000, 1)
        assert api.get(f"jobs/{job['id']}/download/output.csv/").text.splitlines()[-1] == f"{99_999:020},1.5"
        assert api.get(f"jobs/{job['id']}/download/rejected.xlsx/").content.startswith(b"PK")

        # Each import compares with the one before, so one of these compares with the other worker's file.
        articles, imported = api.add("lists/", name="Articles", list_type="articles", mode="upsert"), set()

        def both_have_imported():
            rows = {"data": [{"article_id1": f"{len(imported):03}"}]}
            imported.add(api.finished(api.add(f"lists/{articles}/imports/", **rows))["id"])
            return imported & jobs_of("first") and imported & jobs_of("second")

        wait_for(both_have_imported, "each worker to take an import")
        assert api.get(f"lists/{articles}/records/").json()["count"] == len(imported)
        assert api.get(f"lists/{articles}/records/?search=001").json()["results"] == [{"article_id1": "001"}]

    assert not jobs_of("first") & jobs_of("second")
    for machine in machines.values():
        assert [path for path in machine.data_folder.rglob("*") if path.is_file()] == []


def test_each_library_that_the_code_imports_is_installed(installed, tmp_path):
    """Also those that are imported inside a function, for one kind of file."""
    sources = [path for package in ("sdm", "imports", "transformations") for path in (CHECKOUT / package).rglob("*.py")]
    sources.remove(CHECKOUT / "sdm" / "translations.py")  # a tool for contributors, which the wheel leaves out
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_bytes()))]
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    libraries = sorted({name.partition(".")[0] for name in names} - {"_typeshed"})
    assert {"django", "lxml", "storages"} <= set(libraries)
    command = [os.path.join(os.path.dirname(installed[0]), "python"), "-I", "-c", f"import {', '.join(libraries)}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_documented_production_settings_pass_djangos_checks(tmp_path):
    page = (CHECKOUT / "docs" / "operations.md").read_text()
    documented = dict(re.findall(r"(?m)^(\w+)=(.*)$", re.search(r"```ini\n(.*?)```", page, re.S)[1]))
    assert "SDM_S3_BUCKET" in documented
    # The secret key is the reader's to make up, and no server that the example names may be contacted.
    own = {"SDM_SECRET_KEY": "", "SDM_S3_ENDPOINT_URL": "http://127.0.0.1:9", **AWS}
    own |= {name: re.sub(r"[\w.]+\.example\.com", "127.0.0.1:9", documented[name]) for name in SERVERS}
    report = Service(tmp_path, **documented | own).manage("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in report
