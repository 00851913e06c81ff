"""A job runs once, shows all of its output or none, and never stays running."""

import errno
import os
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from imports.files import storage
from imports.jobs import actions, intake, sweeper, waking
from imports.jobs.attempt import Attempt, Withdrawn
from imports.jobs.models import Job
from imports.jobs.worker.heartbeat import Heartbeat
from imports.projects.runs import ProjectRun
from tests.e2e.service import wait_for
from tests.worker import run_here

RENAME = {"type": "mapping", "fields": [{"name": "code", "from": "sku"}]}


@pytest.fixture
def job(make_project, make_job):
    return make_job(make_project(RENAME), run=False)


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(waking, "send", lambda wake_up: ids.append(wake_up.argument) or True)
    return ids


def let_time_pass():
    long_ago = timezone.now() - timedelta(minutes=5)
    Job.objects.update(heartbeat_at=long_ago)
    Job.objects.exclude(due_at=None).update(due_at=long_ago)


def stored_results(settings):
    return [path for path in (settings.MEDIA_ROOT / "jobs").rglob("*") if path.is_file()]


def test_the_plan_is_frozen_and_a_retry_takes_the_new_one(job):
    job.project.steps.update(params={"fields": [{"name": "missing"}]})
    assert run_here(job).status == "done"
    assert run_here(actions.retry(job, None)).fault == "file"
    assert job.plan["steps"] == [RENAME]


def test_a_second_message_does_nothing(job):
    folder = run_here(job).results_folder
    assert (run_here(job).attempts, job.results_folder) == (1, folder)


def test_a_job_is_claimed_once(job):
    assert Attempt.claim(job.pk, "first")
    assert Attempt.claim(job.pk, "second") is None


def test_a_lost_message_is_sent_again_without_costing_an_attempt(job, sent):
    waking.resend_overdue()
    assert sent == []
    let_time_pass()
    waking.resend_overdue()
    waking.resend_overdue()
    assert sent == [job.pk]
    assert run_here(job).attempts == 1


def test_a_lost_worker_gets_three_attempts(transactional_db, job, sent):
    for number, status in enumerate(["queued", "queued", "failed"]):
        Attempt.claim(job.pk, f"attempt-{number}")
        sweeper.sweep()
        assert Job.objects.get().status == "running"
        let_time_pass()
        sweeper.sweep()
        assert Job.objects.get().status == status
    assert (Job.objects.get().fault, len(sent)) == ("system", 2)


def test_a_worker_that_was_given_up_on_cannot_end_the_job(job, sent):
    slow = Attempt.claim(job.pk, "slow")
    let_time_pass()
    sweeper.sweep()
    Attempt.claim(job.pk, "next")
    slow.fail("file", "too late")
    with pytest.raises(Withdrawn):
        slow.finish("done", {"rows": {}})
    assert Job.objects.get().status == "running"


def test_a_job_cancelled_while_it_stores_leaves_nothing(job, monkeypatch, settings):
    move_in = storage.move_all_in

    def cancel_then_move_in(names):
        if not job.is_finished:
            actions.cancel(job, None)
        move_in(names)

    monkeypatch.setattr(storage, "move_all_in", cancel_then_move_in)
    assert (run_here(job).status, job.results_folder, stored_results(settings)) == ("cancelled", "", [])


def test_a_full_disk_is_the_systems_fault_and_leaves_no_partial_output(job, monkeypatch, settings):
    save = default_storage.save

    def save_only_one(name, content):
        if stored_results(settings):
            raise OSError(errno.ENOSPC, "full")
        return save(name, content)

    monkeypatch.setattr(default_storage, "save", save_only_one)
    run_here(job)
    assert (job.status, job.fault, job.results_folder, stored_results(settings)) == ("failed", "system", "", [])
    assert "No space left" in job.error


def test_an_upload_that_fails_halfway_leaves_no_file(make_project, monkeypatch, settings):
    def half(file, *chunk_size):
        yield b"sku\n"
        if chunk_size:
            return  # read for its checksum
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(ContentFile, "chunks", half)
    project = make_project()
    with pytest.raises(OSError, match="full"):
        intake.submit(ProjectRun(project=project.pk), [ContentFile(b"sku\n1\n", "a.csv")], project.organization)
    assert [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()] == []
    assert not Job.objects.exists()


def test_every_file_of_a_job_is_forced_to_disk(make_project, make_job, monkeypatch, settings):
    forced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: forced.add(os.fstat(descriptor).st_ino))
    assert make_job(make_project()).status == "done"
    assert {path.stat().st_ino for path in settings.MEDIA_ROOT.rglob("*")} <= forced


def test_only_abandoned_temporary_files_are_deleted(settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    (tmp_path / "old-workspace").mkdir()
    for name in ("old-workspace/output", "old-upload", "new-upload"):
        (tmp_path / name).touch()
    for path in tmp_path.glob("old-*"):
        os.utime(path, (0, 0))
    (tmp_path / "killed.workspace").mkdir()
    with storage.workspace() as in_use:
        storage.delete_abandoned_temporary_files()
        assert {path.name for path in tmp_path.iterdir()} == {"new-upload", in_use.name}


def test_the_heartbeat_carries_progress_and_brings_a_cancellation(transactional_db, job, settings):
    settings.SDM_HEARTBEAT_SECONDS = 0.01
    with Heartbeat(Attempt.claim(job.pk, "only"), lambda: ("Reading", 0.25)) as heartbeat:
        wait_for(lambda: Job.objects.filter(progress=0.25, progress_label="Reading").exists(), "a heartbeat")
        assert heartbeat.holds_job
        actions.cancel(job, None)
        wait_for(lambda: not heartbeat.holds_job, "the cancellation", seconds=20)


def test_an_attempt_may_do_its_last_chores_after_it_has_finished(job):
    attempt = Attempt.claim(job.pk, "only")
    attempt.finish("done", {})
    assert attempt.beat(("", 1))
    assert not Attempt(job, "other").beat(("", 1))


def test_the_sweeper_clears_up_after_a_cancelled_job_whose_worker_died(job, settings):
    default_storage.save(f"{Attempt.claim(job.pk, 'killed').folder}/output.parquet", ContentFile(b"half"))
    actions.cancel(job, None)
    let_time_pass()
    sweeper.sweep()
    assert (stored_results(settings), Job.objects.get().heartbeat_at) == ([], None)
