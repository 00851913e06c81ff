"""What waits for a person at a supplier. Each answer takes one query, however many suppliers and jobs there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import (
    Count,
    Exists,
    Max,
    OuterRef,
    Q,
)
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.jobs.models import UNFINISHED, UNSETTLED, Job, Publication, Status
from imports.jobs.requests import kinds_with
from imports.suppliers.models import Supplier


@dataclass(frozen=True)
class State:
    label: Any
    tone: str
    jobs: Q
    route: str = "change"  # of the next action, under the job's address
    anchor: str = ""
    needs_person: bool = True


@dataclass(frozen=True)
class Task:
    name: str
    state: State
    jobs: int
    latest_job: int

    @property
    def address(self) -> str:
        return reverse(f"admin:jobs_job_{self.state.route}", args=[self.latest_job]) + self.state.anchor


IN_REVIEW = Q(status=Status.REVIEW, is_settled=False)  # a later whole delivery settles rejected rows
FAILED = UNSETTLED & ~Exists(Job.objects.filter(retry_of=OuterRef("pk")))
IS_OUT = Q(publication=Publication.PUBLISHED)
STATES = {
    "question": State(_("Question"), "review", (IN_REVIEW | FAILED) & Q(has_questions=True), anchor="#questions"),
    "failed": State(_("Failure"), "failed", FAILED & Q(has_questions=False)),
    "unknown": State(_("Unknown values"), "review", IN_REVIEW & Q(has_unknown_values=True, closed_at=None), "unknown"),
    "held": State(_("Held delivery"), "review", IN_REVIEW & Q(publication=Publication.HELD)),
    "changes": State(_("Held changes"), "review", Q(changes_waiting__gt=0) & IS_OUT, "held_changes"),
    "rejected": State(_("Rejected rows"), "review", IN_REVIEW & IS_OUT & Q(rows_rejected__gt=0), "review"),
    "scheduled": State(_("Scheduled"), "running", IN_REVIEW & Q(publication=Publication.SCHEDULED), needs_person=False),
    "running": State(_("In progress"), "running", Q(status__in=UNFINISHED), needs_person=False),
}


def suppliers_in(name: str) -> Q:
    """`name` is that of a state, "overdue" or "attention". The suppliers must have DUE_AT as `due_at`."""
    if name == "attention":
        return reduce(or_, map(suppliers_in, ["overdue", *(n for n, state in STATES.items() if state.needs_person)]))
    if name == "overdue":
        return Q(expected_every_days__isnull=False, due_at__lt=timezone.now())
    if name == "changes":
        return Q(waiting_changes__gt=0)
    return Q(pk__in=Job.objects.filter(_own(), STATES[name].jobs).values("supplier"))


def tasks_of(suppliers: Sequence[Supplier]) -> dict[int, list[Task]]:
    is_open = Q(status__in=[Status.REVIEW, *UNFINISHED]) | UNSETTLED | Q(changes_waiting__gt=0)
    jobs: Any = Job.objects.filter(_own(), is_open, supplier__in=suppliers).order_by().values("supplier")
    counts = {f"{name}_count": Count("pk", filter=state.jobs) for name, state in STATES.items()}
    latest = {f"{name}_latest": Max("pk", filter=state.jobs) for name, state in STATES.items()}
    return {
        row["supplier"]: [
            Task(name, state, row[f"{name}_count"], row[f"{name}_latest"])
            for name, state in STATES.items()
            if row[f"{name}_count"]
        ]
        for row in jobs.annotate(**counts, **latest)
    }


def _own() -> Q:
    """Previews, workbooks and the like wait for nobody."""
    return ~Q(kind__in=kinds_with(is_short_lived=True))
