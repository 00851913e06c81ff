"""What the home page shows. It takes the same number of queries however many jobs and lists there are."""

from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from imports.accounts.access import Ability, Visitor, may, scoped
from imports.accounts.models import Organization
from imports.jobs import failures, turns
from imports.jobs.models import UNFINISHED, Job, Status
from imports.jobs.requests import kinds_with
from imports.jobs.waking import MAIN_QUEUE, QUICK_QUEUE
from imports.jobs.worker.presence import living_queues
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import MasterDataList
from imports.projects.models import Project
from sdm import home_channels, home_chart

SHOWN_JOBS = 5
SHOWN_LISTS = 50


@dataclass(frozen=True)
class Group:
    jobs: list[Job]
    count: int

    @property
    def more(self) -> int:
        return self.count - len(self.jobs)

    @property
    def labelled(self) -> list[tuple[Job, str]]:
        labels = turns.labels(self.jobs)
        return [(job, labels[job.pk]) for job in self.jobs]


def overview(user: Visitor) -> dict[str, Any]:
    jobs = scoped(Job.objects.exclude(kind__in=kinds_with(is_short_lived=True)), user).defer(*Job.BULKY)
    recent = jobs.filter(created_at__gte=home_chart.start_of(home_chart.days()[0]))
    queues = living_queues()
    return {
        "may_work": may(user, Ability.WORK),
        "may_configure": may(user, Ability.CONFIGURE),
        "works_in": set(scoped(Organization.objects.all(), user, Ability.WORK).values_list("pk", flat=True)),
        "organization_count": scoped(Organization.objects.all(), user).count(),
        "has_projects": scoped(Project.objects.all(), user).exists(),
        "has_jobs": jobs.exists(),
        "workers": queues.count(MAIN_QUEUE),
        "quick_workers": queues.count(QUICK_QUEUE),
        "in_review": _group(jobs.filter(status=Status.REVIEW, is_settled=False), "-created_at"),
        "unfinished": _group(jobs.filter(status__in=UNFINISHED), "-status", "created_at"),
        "failed": _group(failures.needing_attention(recent), "-created_at"),
        "chart": home_chart.chart(jobs),
        **_lists(user, jobs),
        **home_channels.channels(user),
    }


def _group(jobs: QuerySet[Job], *order: str) -> Group:
    """The ids are found in an index, so only the rows that are shown are read."""
    first = Job.objects.filter(pk__in=jobs.order_by(*order).values("pk")[:SHOWN_JOBS]).order_by(*order)
    return Group(list(first.defer(*Job.BULKY).select_related("organization")), jobs.count())


def _lists(user: Visitor, jobs: QuerySet[Job]) -> dict[str, Any]:
    last = Job.objects.filter(master_list=OuterRef("pk"), kind=ListImport.kind).values("pk")[:1]
    lists = scoped(MasterDataList.objects.all(), user).select_related("organization", "live")
    shown = list(lists.defer("config", "live__partitions").annotate(last_job=Subquery(last))[:SHOWN_LISTS])
    deliveries = jobs.in_bulk([found.last_job for found in shown if found.last_job])
    return {
        "lists": [(found, deliveries.get(found.last_job)) for found in shown],
        "more_lists": lists.count() - len(shown),
    }
