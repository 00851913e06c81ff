"""What `receive()` answers when the same file comes again, and when no worker can be woken."""

import pytest
from celery import Celery
from django.core.files.uploadedfile import SimpleUploadedFile

from imports.files.models import Upload
from imports.jobs.models import Job
from tests.admin.lists import add_list, articles, page_of

KEY = {"Idempotency-Key": "monday"}


@pytest.fixture
def master_list(organization):
    return add_list(organization)


@pytest.fixture
def send(api, master_list):
    return lambda count, **how: api.upload(f"lists/{master_list.pk}/imports/", articles(count).encode(), **how)


def test_the_same_delivery_gives_the_live_job_and_stores_nothing(api, send, settings):
    first = api.finished(send(3))
    again = send(3)
    assert (again.status_code, again.json()) == (202, first | {"unchanged": True})
    assert (Job.objects.count(), Upload.objects.count()) == (1, 1)
    assert sum(path.is_file() for path in (settings.MEDIA_ROOT / "uploads").rglob("*")) == 1


def test_it_is_imported_after_a_rollback_or_a_change_of_settings(api, send, master_list):
    api.finished(send(3)), api.finished(send(4))
    api.post(f"lists/{master_list.pk}/versions/1/restore/")
    assert api.finished(send(4))["version"]["number"] == 3
    api.patch(f"lists/{master_list.pk}/", {"config": {"columns": {"article_id1": "article_id1"}}})
    assert send(4).json()["unchanged"] is False


def test_a_key_whose_delivery_was_unchanged_never_imports_it_later(api, send):
    first = api.finished(send(3))
    send(3, headers=KEY), api.finished(send(4))
    assert (send(3, headers=KEY).json()["id"], send(5, headers=KEY).status_code) == (first["id"], 409)


def test_an_upload_of_an_earlier_release_gets_its_checksum(api, send):
    api.finished(send(3))
    Upload.objects.update(sha256="")
    assert send(3).json()["unchanged"] is True


def test_the_admin_says_so(api, send, master_list, client_as):
    api.finished(send(3))
    file = SimpleUploadedFile("again.csv", articles(3).encode())
    page = client_as("member").post(page_of(master_list, "upload"), {"file": file}, follow=True)
    assert ("Nothing was imported" in page.text, Job.objects.count()) == (True, 1)


def test_a_project_runs_the_same_file_again(api, make_project):
    project = make_project().pk
    first, second = (api.finished(api.upload("jobs/", project=project)) for _ in range(2))
    assert (first["id"] != second["id"], second["status"]) == (True, "done")


def test_an_upload_is_accepted_whatever_stops_its_wake_up(transactional_db, send, monkeypatch):
    def broken(*arguments, **options):
        raise ModuleNotFoundError("packaging")

    monkeypatch.setattr(Celery, "send_task", broken)
    assert (send(3).status_code, Job.objects.get().due_at is not None) == (202, True)
