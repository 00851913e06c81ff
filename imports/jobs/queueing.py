"""Which job a free worker takes, and which must wait even so. While one waits, its `due_at` is empty."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet, Sum

from imports.jobs.models import Job, JobInput, Status, Worker
from imports.jobs.requests import kinds_with
from imports.jobs.turns import jobs_of, order_of_turns
from imports.jobs.waking import QUICK_QUEUE
from imports.jobs.worker.presence import living_queues

# Neither large files nor one organization get all of a quick worker's processes, so a preview finds a free one.
QUICK_PROCESSES = 4
FOR_LARGE_FILES = 2
FOR_ONE_ORGANIZATION = 3
LARGE_BYTES = 2_000_000


@contextmanager
def choosing(queue: str) -> Iterator[None]:
    """A transaction in which no other worker of this queue chooses and claims a job."""
    with transaction.atomic():
        Worker.objects.filter(queue=queue).select_for_update().order_by("name").first()
        yield


def in_turn(queue: str) -> Iterator[int]:
    """The ids of the jobs that a message was sent for, the next one first. Claim or set aside each before the next."""
    for turn in order_of_turns(queue):
        line = jobs_of(queue).filter(organization=turn.organization_id, status=Status.QUEUED).exclude(due_at=None)
        while first := min(line.values_list("pk", flat=True), default=None):
            yield first


def set_aside(job_id: int) -> bool:
    """Whether the job must wait, in which case `wake_waiting()` will send it again."""
    queued = Job.objects.filter(pk=job_id, status=Status.QUEUED)
    job = queued.defer("plan").first()
    return bool(job and _must_wait(job) and queued.update(due_at=None))


def wake_waiting() -> None:
    """All in one transaction, so that the worker that hears of it first chooses among them all."""
    lines = waiting().order_by().annotate(is_large=_is_large()).values("organization", "kind", "is_large", *Job.TARGETS)
    firsts = [line["first"] for line in lines.annotate(first=Min("pk"))]
    if free := [job.pk for job in Job.objects.filter(pk__in=firsts).defer("plan") if not _must_wait(job)]:
        with transaction.atomic():
            for job in waiting().filter(pk__in=free).select_for_update().order_by("pk").only("kind"):
                job.wake()


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(status=Status.QUEUED, due_at=None)


def _must_wait(job: Job) -> bool:
    if job.request.must_wait(job):
        return True
    if job.request.queue != QUICK_QUEUE:
        return False
    running = jobs_of(QUICK_QUEUE).filter(status=Status.RUNNING)
    workers = max(living_queues().count(QUICK_QUEUE), 1)
    if running.filter(organization=job.organization_id).count() >= FOR_ONE_ORGANIZATION * workers:
        return True
    is_large = Job.objects.filter(_is_large(), pk=job.pk).exists()
    return is_large and running.filter(_is_large()).count() >= FOR_LARGE_FILES * workers


def _is_large() -> Q:
    sizes = JobInput.objects.filter(job=OuterRef("pk")).order_by().values("job").annotate(size=Sum("upload__size"))
    return Q(kind__in=kinds_with(is_large=True)) | Q(Exists(sizes.filter(size__gt=LARGE_BYTES)))
