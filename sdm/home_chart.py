"""The home page's chart of finished jobs."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import product
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from imports.jobs.models import Job, Status

DAYS = 30
CHARTED = (Status.DONE, Status.REVIEW, Status.FAILED)


@dataclass(frozen=True)
class Bar:
    status: Status
    count: int
    percent: int = 0  # of the chart's height


def days() -> list[date]:
    today = timezone.localdate()
    return [today - timedelta(days=back) for back in reversed(range(DAYS))]


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def chart(jobs: QuerySet[Job]) -> dict[str, Any]:
    shown = days()
    counts = _counts(jobs, list(product(shown, CHARTED)))
    highest = max(sum(counts[day, status] for status in CHARTED) for day in shown)

    def bars(day: date) -> list[Bar]:
        return [Bar(status, n, max(n * 100 // highest, 1)) for status in CHARTED if (n := counts[day, status])]

    return {
        "highest": highest,
        "first_day": shown[0],
        "days": [(day, bars(day)) for day in shown],
        "totals": [Bar(status, sum(counts[day, status] for day in shown)) for status in CHARTED],
    }


def _counts(jobs: QuerySet[Job], bars: list[tuple[date, Status]]) -> dict[tuple[date, Status], int]:
    """Each bar is a range of one index. Grouping by date would work out every job's local day, and sort them all."""
    status, since, until = (RawSQL(f"bars.{column}", []) for column in ("status", "since", "until"))
    of_a_bar = jobs.filter(status=status, created_at__gte=since, created_at__lt=until).order_by().values("status")
    sql, parameters = of_a_bar.query.sql_with_params()
    values: list[Any] = []
    for number, (day, own) in enumerate(bars):
        span = (connection.ops.adapt_datetimefield_value(start_of(each)) for each in (day, day + timedelta(days=1)))
        values += [number, own.value, *span]
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH bars (number, status, since, until) AS (VALUES {', '.join(['(%s, %s, %s, %s)'] * len(bars))}) "
            f"SELECT number, (SELECT COUNT(*) FROM ({sql}) AS jobs) FROM bars",
            [*values, *parameters],
        )
        return {bars[number]: count for number, count in cursor.fetchall()}
