"""What the home page shows. It takes the same number of queries however many jobs and lists there are."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import TruncDate
from django.utils import timezone

from imports.accounts.access import Ability, Visitor, may, scoped
from imports.accounts.models import Organization
from imports.jobs.models import UNFINISHED, Job, Publication, Status
from imports.jobs.requests import kinds_with
from imports.jobs.waking import MAIN_QUEUE, QUICK_QUEUE
from imports.jobs.worker.presence import living_queues
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import MasterDataList
from imports.projects.models import Project

DAYS = 30
SHOWN_JOBS = 5
SHOWN_LISTS = 50
CHARTED = (Status.DONE, Status.REVIEW, Status.FAILED)


@dataclass(frozen=True)
class Group:
    jobs: list[Job]
    count: int

    @property
    def more(self) -> int:
        return self.count - len(self.jobs)


@dataclass(frozen=True)
class Bar:
    status: Status
    count: int
    percent: int = 0  # of the chart's height


def overview(user: Visitor) -> dict[str, Any]:
    jobs = scoped(Job.objects.exclude(kind__in=kinds_with(is_short_lived=True)), user).defer(*Job.BULKY)
    days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(DAYS))]
    recent = jobs.filter(created_at__gte=timezone.make_aware(datetime.combine(days[0], time())))
    run_again = Exists(Job.objects.filter(retry_of=OuterRef("pk")))
    delivered_since = Exists(
        Job.objects.filter(
            master_list=OuterRef("master_list"), pk__gt=OuterRef("pk"), publication=Publication.PUBLISHED
        )
    )
    queues = living_queues()
    return {
        "may_work": may(user, Ability.WORK),
        "may_configure": may(user, Ability.CONFIGURE),
        "organization_count": scoped(Organization.objects.all(), user).count(),
        "has_projects": scoped(Project.objects.all(), user).exists(),
        "has_jobs": jobs.exists(),
        "workers": queues.count(MAIN_QUEUE),
        "quick_workers": queues.count(QUICK_QUEUE),
        "in_review": _group(jobs.filter(status=Status.REVIEW)),
        "unfinished": _group(jobs.filter(status__in=UNFINISHED).order_by("-status", "pk")),
        "failed": _group(recent.filter(~run_again, ~delivered_since, status=Status.FAILED)),
        "chart": _chart(recent, days),
        **_lists(user, jobs),
    }


def _group(jobs: QuerySet[Job]) -> Group:
    return Group(
        list(jobs.select_related("organization").defer(None).defer("request_json", "plan")[:SHOWN_JOBS]), jobs.count()
    )


def _chart(jobs: QuerySet[Job], days: list[date]) -> dict[str, Any]:
    rows = jobs.filter(status__in=CHARTED).order_by().values_list(TruncDate("created_at"), "status")
    counts = Counter({(day, status): count for day, status, count in rows.annotate(Count("pk"))})
    highest = max(sum(counts[day, status] for status in CHARTED) for day in days)

    def bars(day: date) -> list[Bar]:
        return [Bar(status, n, max(n * 100 // highest, 1)) for status in CHARTED if (n := counts[day, status])]

    return {
        "highest": highest,
        "first_day": days[0],
        "days": [(day, bars(day)) for day in days],
        "totals": [Bar(status, sum(counts[day, status] for day in days)) for status in CHARTED],
    }


def _lists(user: Visitor, jobs: QuerySet[Job]) -> dict[str, Any]:
    last = Job.objects.filter(master_list=OuterRef("pk"), kind=ListImport.kind).values("pk")[:1]
    lists = scoped(MasterDataList.objects.all(), user).select_related("organization", "live")
    shown = list(lists.defer("config", "live__partitions").annotate(last_job=Subquery(last))[:SHOWN_LISTS])
    deliveries = jobs.in_bulk([found.last_job for found in shown if found.last_job])
    return {
        "lists": [(found, deliveries.get(found.last_job)) for found in shown],
        "more_lists": lists.count() - len(shown),
    }
