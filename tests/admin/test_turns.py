"""Organizations take turns in both queues, and a waiting job knows its place."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError
from django.utils import timezone

from imports.jobs import actions, queueing, turns, waking
from imports.jobs.attempt import Attempt
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.jobs.worker.runner import run_next, work_on
from imports.masterdata import publishing
from imports.projects.dry_runs import ProjectDryRun
from tests.admin.lists import add_list, articles, deliver, live_rows
from tests.worker import run_here


@pytest.fixture
def projects(make_project, other_organization):
    return make_project(), make_project(organization=other_organization)


def run_all(queue="jobs"):
    order = []
    for _ in range(Job.objects.filter(status="queued").count()):
        run_next(queue, uuid4().hex, lambda attempt: (order.append(attempt.job.pk), work_on(attempt)))
    return order


def start_next_preview():
    """It stays running."""
    claims = (not queueing.set_aside(pk) and Attempt.claim(pk, "slow") for pk in queueing.in_turn("quick"))
    return next((claim.job for claim in claims if claim), None)


def dry_run(project, size=4):
    return submit(ProjectDryRun(project=project.pk), [ContentFile(b"a\n" * size, "a.csv")], project.organization)


def test_jobs_run_in_the_order_of_their_places(projects, make_job, client_as):
    many, few = ([make_job(project, run=False) for _ in range(n)] for project, n in zip(projects, (4, 2), strict=True))
    order = [job.pk for job in (many[0], few[0], many[1], few[1], many[2], many[3])]
    assert turns.places(many + few) == {pk: place for place, pk in enumerate(order, 1)}
    viewer = client_as("viewer")
    for page in ("/admin/", many[2].get_absolute_url(), f"/admin/jobs/job/{many[2].pk}/progress/"):
        assert "number 5 in the queue" in viewer.get(page).text
    assert run_all() == order


def test_a_newcomer_goes_before_a_backlog(projects, make_job):
    make_job(projects[0])
    backlog, newcomer = [make_job(projects[0], run=False) for _ in range(3)], make_job(projects[1], run=False)
    assert run_all() == [job.pk for job in (newcomer, *backlog)]


def test_one_organizations_previews_leave_a_process_free(projects):
    slow = [dry_run(projects[0]) for _ in range(5)]
    assert [start_next_preview() for _ in range(queueing.QUICK_PROCESSES)] == [*slow[:3], None]
    assert dry_run(projects[1]) == start_next_preview()
    actions.cancel(slow[0], None)
    queueing.wake_waiting()
    assert start_next_preview() == slow[3]


def test_large_files_take_turns_for_their_two_processes(projects):
    large = [dry_run(projects[0], queueing.LARGE_BYTES) for _ in range(4)]
    theirs = [start_next_preview(), start_next_preview(), dry_run(projects[1], queueing.LARGE_BYTES)][-1]
    assert start_next_preview() is None
    actions.cancel(large[0], None)
    queueing.wake_waiting()
    assert start_next_preview() == theirs


@pytest.mark.parametrize(("in_broker", "resent"), [(5, 0), (4, 1), (0, 5)])
def test_only_the_missing_messages_are_sent_again(projects, make_job, monkeypatch, in_broker, resent):
    sent = []
    monkeypatch.setattr(waking, "send", lambda wake_up: sent.append(wake_up) or True)
    monkeypatch.setattr(waking, "backlog", lambda queue: in_broker + len(sent))
    for _ in range(5):
        make_job(projects[0], run=False)
    for _ in range(3):
        Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))
        waking.resend_overdue()
    assert len(sent) == resent


@pytest.mark.parametrize("fault", [OperationalError("restarted"), OSError(5, "S3 storage failed")])
@pytest.mark.parametrize(("faults", "outcome"), [(1, ("done", 2, 3)), (3, ("failed", 3, 0))])
def test_a_fault_of_the_database_or_storage_costs_one_attempt(organization, monkeypatch, fault, faults, outcome):
    compare, left = publishing.compare, [fault] * faults

    def falter(*arguments, **options):
        if left:
            raise left.pop()
        return compare(*arguments, **options)

    monkeypatch.setattr(publishing, "compare", falter)
    job = deliver(master_list := add_list(organization), articles(3))
    assert job.status == "queued"
    run_here(run_here(job))
    assert (job.status, job.attempts, len(live_rows(master_list))) == outcome
