"""The jobs that must wait for earlier ones even though a worker is free. While one waits, its `due_at` is empty."""

from django.db import transaction
from django.db.models import Min, QuerySet, Sum

from imports.jobs.models import UNFINISHED, Job, Status
from imports.jobs.requests import kinds_with
from imports.jobs.waking import QUICK_QUEUE
from imports.jobs.worker.presence import living_queues

# Large files get only half of a quick worker's processes, so that a preview never waits behind them.
QUICK_PROCESSES = 4
LARGE_BYTES = 2_000_000


def set_aside(job_id: int) -> bool:
    """Whether the job must wait, in which case `wake_waiting()` will send it again."""
    queued = Job.objects.filter(pk=job_id, status=Status.QUEUED)
    job = queued.defer("plan").first()
    if not (job and _must_wait(job) and queued.update(due_at=None)):
        return False
    wake_waiting()  # what it waits for may have ended just now
    return True


def wake_waiting() -> None:
    first_of_each_line = waiting().order_by().values("kind", *Job.TARGETS).annotate(first=Min("pk")).values("first")
    for job in list(Job.objects.filter(pk__in=first_of_each_line).defer("plan")):
        if not _must_wait(job):
            with transaction.atomic():
                if waiting().filter(pk=job.pk).select_for_update().exists():
                    job.wake()


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(status=Status.QUEUED, due_at=None)


def _must_wait(job: Job) -> bool:
    if job.request.must_wait(job):
        return True
    if job.request.queue != QUICK_QUEUE or not _large_quick_jobs().filter(pk=job.pk).exists():
        return False
    places = QUICK_PROCESSES // 2 * max(living_queues().count(QUICK_QUEUE), 1)
    return _large_quick_jobs().filter(pk__lt=job.pk).count() >= places


def _large_quick_jobs() -> QuerySet[Job]:
    unfinished = Job.objects.filter(kind__in=kinds_with(queue=QUICK_QUEUE), status__in=UNFINISHED).only("pk")
    return unfinished.alias(size=Sum("inputs__upload__size")).filter(size__gt=LARGE_BYTES)
