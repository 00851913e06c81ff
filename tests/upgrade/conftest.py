"""Today's SDM, started on the released data: on PostgreSQL under `make test-postgres`, else on SQLite."""

import json
import os
import sqlite3
import subprocess
import tarfile
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.e2e.api import Api
from tests.e2e.service import Service, free_port
from tests.postgres import SEARCH_PATH
from tests.programs import require_program
from tests.upgrade.people import sign_in

SERVER = os.environ.get("TEST_DATABASE_URL")
# Dry runs and errands expire after a day. This is the only change to the released data.
REJUVENATE = "UPDATE jobs_job SET created_at = CURRENT_TIMESTAMP WHERE kind NOT IN ('project', 'list_import')"


def psql(url, *arguments):
    program = require_program("psql", SEARCH_PATH)
    subprocess.run(
        [program, "--no-psqlrc", "--quiet", "-vON_ERROR_STOP=1", "-o", os.devnull, *arguments, url], check=True
    )


@contextmanager
def released_database(folder):
    """Yields its SDM_DATABASE_URL."""
    if not SERVER:
        with closing(sqlite3.connect(folder / "data" / "sdm.sqlite3")) as database, database:
            database.execute(REJUVENATE)
        yield ""
        return
    name = f"upgrade_{os.getpid()}"
    url = f"{SERVER.rpartition('/')[0]}/{name}"
    psql(SERVER, "-c", f"CREATE DATABASE {name}")
    psql(url, "-f", folder / "database.sql", "-c", f"SET search_path = public; {REJUVENATE}")
    yield url
    psql(SERVER, "-c", f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    folder, sftp_port = tmp_path_factory.mktemp("upgrade"), free_port()
    with tarfile.open(Path(__file__).parent / "released" / f"{'postgres' if SERVER else 'sqlite'}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    expected = json.loads((folder / "expected.json").read_text())
    known = expected["known"]
    settings = {"SDM_SFTP_PORT": str(sftp_port), "SDM_LOST_AFTER_SECONDS": "15"}
    with released_database(folder) as url, Service(folder, SDM_DATABASE_URL=url, **settings) as service:
        yield SimpleNamespace(
            service=service,
            sftp_port=sftp_port,
            session=sign_in(service.url, "admin", known["passwords"]["admin"]),
            api=Api(service.url, known["tokens"]["demo-manager"]),
            known=known,
            stock=expected["stock"],
        )
    assert "Traceback" not in service.log
