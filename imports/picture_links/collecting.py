"""Finds the links in jobs' outputs. One that was checked a short while ago is not checked again."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from imports.columns import storable
from imports.jobs import results
from imports.jobs.models import Job
from imports.picture_links.models import LONGEST_LINK, Link, LinkCheck
from transformations.table.cell_lists import links_in

MOST_LINKS = 100_000  # of one job
AT_ONCE = 500
GOOD_FOR, BROKEN_FOR = timedelta(days=7), timedelta(hours=1)


def checked_columns(job: Job) -> list[str]:
    return [name for step in job.plan.get("steps", ()) if step["type"] == "link_check" for name in step["columns"]]


def collect(organization_id: int) -> None:
    checks = LinkCheck.objects.filter(job__organization=organization_id)
    for check in checks.exclude(collected_from=F("job__results_folder")).select_related("job").order_by("pk"):
        with results.open_table(job := check.job, "output") as output:
            found = links_in(output, checked_columns(job))
        links = [storable(url) for url in found if len(url.encode()) <= LONGEST_LINK][:MOST_LINKS]
        check.links.clear()
        for start in range(0, len(links), AT_ONCE):
            _add(check, links[start : start + AT_ONCE])
        checks.filter(pk=check.pk).update(collected_from=job.results_folder, left_out=len(found) - len(links))
        sender = {
            "job__supplier": job.supplier_id,
            "job__project": job.project_id,
            "job__master_list": job.master_list_id,
        }
        checks.filter(job__created_at__lt=job.created_at - GOOD_FOR, **sender).delete()
    unused = Link.objects.filter(organization=organization_id, checks=None)
    unused.exclude(check_at=None, checked_at__gt=timezone.now() - GOOD_FOR).delete()


@transaction.atomic
def _add(check: LinkCheck, urls: list[str]) -> None:
    now, owned = timezone.now(), {"organization_id": check.job.organization_id}
    Link.objects.bulk_create((Link(url=url, host=_host(url), **owned) for url in urls), ignore_conflicts=True)
    links = Link.objects.filter(url__in=urls, **owned)
    is_stale = Q(checked_at__lt=now - GOOD_FOR) | (Q(checked_at__lt=now - BROKEN_FOR) & ~Q(problem=""))
    links.filter(is_stale, check_at=None).update(check_at=now)
    check.links.add(*links.values_list("pk", flat=True))


def _host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "")[:255]
    except ValueError:
        return ""
