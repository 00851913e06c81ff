"""Readiness and metrics."""

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from imports.jobs import waking
from imports.jobs.models import Worker


@pytest.mark.parametrize("broken", [None, "broker", "storage", "worker", "quick_worker"])
def test_readiness_names_what_is_missing(db, client, monkeypatch, settings, broken):
    for name, queue in {"worker": "jobs", "quick_worker": "quick"}.items():
        if name != broken:
            Worker.objects.create(name=name, queue=queue, seen_at=timezone.now())
    if broken == "broker":
        monkeypatch.setattr(waking, "backlog", lambda queue: None)
    if broken == "storage":
        settings.MEDIA_ROOT.rmdir()
        settings.MEDIA_ROOT.touch()
    response = client.get("/readyz")
    missing = [name for name, passes in response.json()["checks"].items() if not passes]
    assert (response.status_code, missing) == ((503, [broken]) if broken else (200, []))
    assert not any(settings.MEDIA_ROOT.glob("*"))


def test_metrics_need_their_token(client, settings, make_project, make_job):
    project = make_project()
    make_job(project), make_job(project, b""), make_job(project, run=False)
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.SDM_METRICS_TOKEN = "secret"
    assert client.get("/metrics", headers={"Authorization": "Bearer other"}).status_code == 401
    families = text_string_to_metric_families(client.get("/metrics", headers={"Authorization": "Bearer secret"}).text)
    found = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert found["sdm_queue_jobs", "jobs", "queued"] == found["sdm_jobs", "project", "done"] == 1
    assert (found["sdm_failed_jobs_last_day", "file"], found["sdm_workers", "quick"]) == (1, 0)
    assert found["sdm_queue_oldest_seconds", "jobs"] > 0
