"""The wheel, installed in a clean environment and used far from the checkout. It needs the package index."""

import re
import shutil
import subprocess

from tests.e2e.api import Api, new_token
from tests.e2e.installing import CHECKOUT, install
from tests.e2e.service import Service


def test_the_installed_program_converts_serves_and_runs_a_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    sdm = install(tmp_path)

    shutil.copy(CHECKOUT / "examples" / "volta.xlsx", tmp_path)
    converted = subprocess.run([*sdm, "convert", "volta.xlsx"], capture_output=True, text=True)
    assert (converted.returncode, len(converted.stdout.splitlines()) > 1) == (0, True), converted.stderr

    service = Service(tmp_path, "--demo")
    service.program = sdm
    with service:
        session = service.sign_in()
        assert {session.outcome(job) for job in (1, 2, 3, 4)} <= {"done", "review"}
        for address in ("/admin/", "/admin/jobs/job/1/change/", "/admin/files/inputformat/add/", "/api/v1/docs/"):
            static_files = re.findall(r'"(/static/[^"]+)"', session.get(address).decode())
            assert static_files and all(session.get(name) for name in static_files)
        assert session.get("/admin/").count(b">My settings</a>") == 1
        assert b"BMEcat" in session.get("/admin/files/inputformat/ready-made/")

        api = Api(service.url, new_token(service, "Wheel"))
        job = api.finished(api.upload("jobs/", b"sku\n007\n", project=api.add("projects/", name="Plain")))
        assert api.get(f"jobs/{job['id']}/download/output.csv/").text.splitlines()[-1] == "007"
