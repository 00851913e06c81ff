"""The jobs that must wait for earlier ones even though a worker is free. While one waits, its `sent_at` is empty."""

from django.db.models import Min, QuerySet, Sum
from django.utils import timezone

from imports.jobs.dispatch import send
from imports.jobs.kinds import BEHAVIOURS, QUICK_QUEUE
from imports.jobs.models import UNFINISHED, Job, Kind, Status
from imports.jobs.worker.presence import living_queues
from imports.masterdata import list_imports

# Large files get only half of a quick worker's processes, so that a preview never waits behind them.
QUICK_PROCESSES = 4
LARGE_BYTES = 2_000_000
QUICK_KINDS = [kind for kind, behaviour in BEHAVIOURS.items() if behaviour.queue == QUICK_QUEUE]


def set_aside(job_id: int) -> bool:
    """Whether the job must wait, in which case `wake_waiting()` will send it again."""
    queued = Job.objects.filter(pk=job_id, status=Status.QUEUED)
    job = queued.only("kind", "master_list", "list_rules").first()
    return bool(job and _must_wait(job) and queued.update(sent_at=None))


def wake_waiting() -> None:
    waiting = Job.objects.filter(status=Status.QUEUED, sent_at=None)
    first_of_each_line = waiting.order_by().values("kind", "master_list").annotate(first=Min("pk")).values("first")
    for job in list(Job.objects.filter(pk__in=first_of_each_line).only("kind", "master_list", "list_rules")):
        if not _must_wait(job) and waiting.filter(pk=job.pk).update(sent_at=timezone.now()):
            send(job)


def _must_wait(job: Job) -> bool:
    if job.kind == Kind.LIST_IMPORT:
        return list_imports.must_wait(job)
    if job.kind not in QUICK_KINDS or not _large_quick_jobs().filter(pk=job.pk).exists():
        return False
    places = QUICK_PROCESSES // 2 * max(living_queues().count(QUICK_QUEUE), 1)
    return _large_quick_jobs().filter(pk__lt=job.pk).count() >= places


def _large_quick_jobs() -> QuerySet[Job]:
    unfinished = Job.objects.filter(kind__in=QUICK_KINDS, status__in=UNFINISHED).only("pk")
    return unfinished.alias(size=Sum("inputs__upload__size")).filter(size__gt=LARGE_BYTES)
