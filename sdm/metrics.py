"""Metrics for Prometheus. They are read from the database and the broker, so every web process gives the same."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily

from imports.jobs import turns, waking
from imports.jobs.models import UNFINISHED, Job, Reaction, Status
from imports.jobs.worker.presence import living_queues


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.SDM_METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.SDM_METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Readings()), content_type=CONTENT_TYPE_LATEST)


class Readings:
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from _queues()
        jobs = GaugeMetricFamily("sdm_jobs", "Stored jobs.", labels=["kind", "status"])
        for kind, status, count in Job.objects.order_by().values_list("kind", "status").annotate(Count("pk")):
            jobs.add_metric([kind, status], count)
        yield jobs
        failed = GaugeMetricFamily("sdm_failed_jobs_last_day", "Failures of the last day's jobs.", labels=["fault"])
        recent = Job.objects.filter(status=Status.FAILED, created_at__gt=timezone.now() - timedelta(days=1))
        for fault in ("file", "system"):
            failed.add_metric([fault], recent.filter(fault=fault).count())
        yield failed
        yield GaugeMetricFamily("sdm_pending_reactions", "What is still to do about events.", Reaction.objects.count())


def _queues() -> list[GaugeMetricFamily]:
    jobs = GaugeMetricFamily("sdm_queue_jobs", "Unfinished jobs.", labels=["queue", "status"])
    age = GaugeMetricFamily("sdm_queue_oldest_seconds", "The age of the oldest queued job.", labels=["queue"])
    messages = GaugeMetricFamily("sdm_queue_messages", "Messages in the broker, if it answers.", labels=["queue"])
    workers = GaugeMetricFamily("sdm_workers", "Living workers.", labels=["queue"])
    for queue in waking.QUEUES:
        for status in UNFINISHED:
            jobs.add_metric([queue, status.value], turns.jobs_of(queue).filter(status=status).count())
        oldest = turns.jobs_of(queue).filter(status=Status.QUEUED).aggregate(oldest=Min("created_at"))["oldest"]
        age.add_metric([queue], (timezone.now() - oldest).total_seconds() if oldest else 0)
        if (backlog := waking.backlog(queue)) is not None:
            messages.add_metric([queue], backlog)
        workers.add_metric([queue], living_queues().count(queue))
    return [jobs, age, messages, workers]
