"""Suppliers through the API: their settings, deliveries, held changes and versions."""

import time
from types import SimpleNamespace

import pytest

from imports.jobs.models import Job
from tests.admin.suppliers import GUARDS, LAYOUT, add_layout, prices
from tests.worker import run_here


@pytest.fixture
def project(api):
    return api.add("projects/", name="Articles", steps=[LAYOUT], key=["sku"], guards=GUARDS)


@pytest.fixture
def supplier(api, project):
    return api.add("suppliers/", name="Volta", project=project)


def deliver(api, supplier, **by_sku):
    return api.finished(api.upload("jobs/", prices(**by_sku).encode(), supplier=supplier))


def test_settings_are_checked_and_come_back_as_they_were_sent(api, project, other_organization):
    formats = [api.add("input-formats/", name=name, file_type="csv") for name in "AB"][::-1]
    sent = {"name": "Volta", "project": project, "input_formats": formats, "steps": [LAYOUT], "mode": "upsert"}
    sent |= {"language": "de", "email": "a@example.com", "expected_every_days": 7, "guards": [{"column": "unit"}]}
    path = f"suppliers/{api.add('suppliers/', **sent, owner=api.user.username)}/"
    shown = api.get(path).json()
    assert shown.items() >= (sent | {"owner": api.user.username, "articles": 0, "live_version": None}).items()
    assert api.put(path, shown).json() == shown
    assert api.faults(api.patch(path, {"guards": [{"column": "a", "rise": 1}]})) == ["guards[0].rise"]
    assert api.faults(api.patch(path, {"owner": "stranger"})) == ["owner"]
    assert api.faults(api.patch(f"projects/{project}/", {"key": ["a", "a"]}))[0].startswith("key")
    assert api.patch(path, {"project": add_layout(other_organization).pk}).status_code == 404
    assert api.delete(f"projects/{project}/").status_code == 409


def test_held_changes_are_approved_by_row_declined_and_gone_back_on(api, api_as, project, supplier, monkeypatch):
    def live():
        return [row["price"] for row in api.get(f"projects/{project}/records/").json()["results"]]

    deliver(api, supplier, A=10, B=10, C=10)
    job = deliver(api, supplier, A=11, B=50, C=0)
    path = f"jobs/{job['id']}/"
    assert (job["status"], job["articles"]["waiting"], job["version"]["number"]) == ("review", 2, 2)
    first = {"key": ["B"], "sheet": "", "row": 3, "column": "price", "old": "10", "new": "50", "percent": "400.0"}
    assert api.get(f"{path}waiting/").json()["results"][0] == first
    assert api_as("member").post(f"{path}approve/").status_code == 403
    assert api.post(f"{path}approve/", {"rows": [3, 2]}).status_code == api.post(f"{path}accept/").status_code == 409
    assert api.faults(api.post(f"{path}approve/", {"rows": []})) == ["rows"]

    worker = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: run_here(Job.objects.get(pk=job["id"])))
    monkeypatch.setattr("imports.api.views.decisions.time", worker)
    assert (api.post(f"{path}approve/", {"rows": [3]}).json()["status"], live()) == ("review", ["11", "50", "10"])
    monkeypatch.setattr("imports.api.views.decisions.PATIENCE_SECONDS", 0)
    assert (api.post(f"{path}decline/").json()["status"], live()) == ("done", ["11", "50", "10"])
    assert api.get(f"{path}waiting/?declined=true").json()["count"] == 1
    assert api.post(f"{path}reconsider/", {"rows": [4]}).json()["changes_waiting"] == 1
    assert api.post(f"{path}approve/", b"", content_type="application/x-www-form-urlencoded").status_code == 200
    assert (run_here(Job.objects.get(pk=job["id"])).status, live()) == ("done", ["11", "50", "0"])

    assert api.post(f"suppliers/{supplier}/versions/1/restore/").json()["live"]
    versions = api.get(f"suppliers/{supplier}/versions/").json()["results"]
    assert ([each["number"] for each in versions], live()) == ([4, 3, 2, 1], ["10"] * 3)
    preview = api.finished(api.post(f"suppliers/{supplier}/recompute/", {"preview": True}))
    assert (preview["status"], preview["articles"]["changed"], preview["version"]["number"]) == ("done", 0, None)


def test_a_delivery_names_one_target_and_a_day_that_has_not_passed(api, project, supplier):
    assert api.faults(api.upload("jobs/")) == api.faults(api.upload("jobs/", project=project, supplier=supplier))
    assert api.faults(api.upload("jobs/", supplier=supplier, goes_live_on="2020-01-01")) == ["goes_live_on"]
    asked = {"supplier": supplier, "goes_live_on": "2999-01-01", "headers": {"Idempotency-Key": "one"}}
    job = api.finished(api.upload("jobs/", **asked))
    assert (job["publication"], api.upload("jobs/", **asked).json()["id"]) == ("scheduled", job["id"])
    assert [each["id"] for each in api.get(f"jobs/?supplier={supplier}").json()["results"]] == [job["id"]]
