"""What retention deletes, and above all what it leaves."""

from datetime import timedelta
from threading import Event

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from imports.deliveries.sftp.models import Delivery
from imports.files.models import Upload
from imports.files.uploads import delete_abandoned_uploads, stored
from imports.jobs import actions
from imports.jobs.models import Job
from imports.masterdata import publishing
from imports.masterdata.models import ListVersion, MasterDataList, VersionUse
from imports.masterdata.reading import read_records
from sdm.management.commands import scheduler
from sdm.retention import apply_retention
from tests.admin.lists import import_into
from tests.worker import run_here

AS_NUMBER = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}


def ago(days):
    return timezone.now() - timedelta(days=days)


def aged(job, days):
    Job.objects.filter(pk=job.pk).update(created_at=ago(days), finished_at=ago(days))
    ListVersion.objects.filter(job=job).update(published_at=ago(days))
    return job


def stored_files(settings):
    return {path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


@pytest.fixture
def deliver(organization, settings):
    settings.SDM_RETENTION_DAYS = 30
    master_list = MasterDataList.objects.create(organization=organization, name="Articles", list_type="articles")

    def deliver(days):
        file = ContentFile(f"article_id1,description\n1,{days} days\n".encode(), "articles.csv")
        return aged(run_here(import_into(master_list, [file])), days).version

    return deliver


def kept_numbers():
    apply_retention()
    return sorted(ListVersion.objects.values_list("number", flat=True))


def test_nothing_is_deleted_unless_asked(make_project, make_job, settings):
    job, files = aged(make_job(make_project()), 9999), stored_files(settings)
    apply_retention()
    assert (Job.objects.get(), stored_files(settings)) == (job, files)


def test_old_closed_jobs_go_with_their_files_and_the_others_stay(make_project, make_job, settings):
    settings.SDM_RETENTION_DAYS = 30
    project = make_project(AS_NUMBER)
    accepted_today = aged(make_job(project, b"price\nfree\n"), 99)
    actions.accept(accepted_today, None)
    kept = {
        accepted_today,
        aged(make_job(project), 29),
        aged(make_job(project, b"price\nfree\n"), 99),  # in review
        aged(make_job(project, run=False), 99),
    }
    files = stored_files(settings)
    aged(make_job(project), 31)
    aged(make_job(project, b""), 31)  # failed

    apply_retention()
    assert (set(Job.objects.all()), stored_files(settings), Upload.objects.count()) == (kept, files, 4)


def test_an_upload_stays_while_a_retry_or_the_sftp_folder_has_it(make_project, make_job, organization, settings):
    settings.SDM_RETENTION_DAYS = 30
    project = make_project()
    retried, in_folder, removed = (aged(make_job(project), 31) for _ in range(3))
    retry, uploads = actions.retry(retried, None), {retried.uploads[0], in_folder.uploads[0]}
    for job, gone in [(in_folder, ""), (removed, "removed")]:
        Delivery.objects.create(organization=organization, upload=job.uploads[0], gone=gone, arrived_at=ago(31))

    apply_retention()
    assert set(Upload.objects.all()) == uploads
    assert run_here(retry).status == "done"


def test_an_upload_that_never_got_its_job_goes_after_a_day(make_project, make_job, organization, settings):
    def abandoned():
        with stored(organization.pk, "prices.csv", ContentFile(b"price\n1\n")) as upload:
            return upload

    used, delivered, still_arriving = make_job(make_project()).uploads[0], abandoned(), abandoned()
    Delivery.objects.create(organization=organization, upload=delivered)
    (settings.MEDIA_ROOT / used.file.name).with_name("known-to-another-database").touch()
    files = stored_files(settings)
    abandoned()
    Upload.objects.exclude(pk=still_arriving.pk).update(created_at=ago(2))

    delete_abandoned_uploads()
    assert (set(Upload.objects.all()), stored_files(settings)) == ({used, delivered, still_arriving}, files)


def test_a_version_is_kept_for_the_whole_period_after_it_was_replaced(deliver, settings):
    first, second, _ = deliver(400), deliver(300), deliver(1)
    assert kept_numbers() == [2, 3]
    assert not (settings.MEDIA_ROOT / first.folder).exists()
    assert Job.objects.count() == 2
    assert read_records(second, offset=0, limit=1).rows == [["1", "300 days"]]


def test_a_version_stays_while_a_kept_job_reads_it(deliver, make_project, make_job):
    first, *_ = deliver(400), deliver(300), deliver(200)
    reader = make_job(make_project())
    VersionUse.objects.create(job=reader, version=first)
    assert kept_numbers() == [1, 3]
    aged(reader, 31), apply_retention()
    assert kept_numbers() == [3]


def test_a_restored_version_stays_and_no_number_is_used_twice(deliver):
    first, *_ = deliver(400), deliver(300), deliver(200)
    publishing.restore(first, None)
    ListVersion.objects.filter(pk=first.pk).update(restored_at=ago(100))
    assert kept_numbers() == [1, 3]
    assert deliver(0).number == 4


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's machine")
@pytest.mark.parametrize("days", [1, 400])
def test_the_work_grows_no_faster_than_the_number_of_versions(deliver, days):
    first = deliver(days)
    same = {name: getattr(first, name) for name in ("master_list", "submission", "records", "previous_records")}
    same |= {"added": 0, "changed": 0, "removed": 0, "unchanged": 0, "folder": "lists/none"}

    def steps_with(numbers):
        versions = [ListVersion(number=n, published_at=ago(days) + timedelta(seconds=n), **same) for n in numbers]
        ListVersion.objects.bulk_create(versions)
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        apply_retention()
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    assert steps_with(range(2, 200)) * 6 > steps_with(range(200, 800))


def test_recovery_goes_on_while_tidying_hangs_and_after_it_fails(monkeypatch):
    monkeypatch.setattr(scheduler, "close_old_connections", lambda: None)
    hanging, stopped, rounds = Event(), Event(), []

    def fail():
        raise ValueError

    def hang():
        hanging.set()
        assert stopped.wait(10)

    def recover():
        rounds.append(hanging.wait(10))
        if len(rounds) == 3:
            stopped.set()

    scheduler.schedule({recover: 0}, {fail: 0, hang: 0}, stopped)
    assert rounds == [True] * 3
    assert apply_retention in scheduler.TIDYING.keys() - scheduler.RECOVERY.keys()
