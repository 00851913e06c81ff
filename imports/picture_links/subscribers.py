"""A job with a link check among its steps has its links checked, each time that it gets a result."""

from django.db import transaction

from imports.jobs.events import subscribe
from imports.jobs.models import Event, Status
from imports.jobs.requests import KINDS
from imports.picture_links.collecting import checked_columns
from imports.picture_links.models import Checker, LinkCheck


def _has_links(event: Event) -> bool:
    job = event.job
    if job is None or event.status not in (Status.DONE, Status.REVIEW) or KINDS[job.kind].is_short_lived:
        return False
    return bool(checked_columns(job))


@subscribe("check_links", when=_has_links)
@transaction.atomic
def check_links(event: Event) -> None:
    if event.job and event.job.rows_output is not None:
        LinkCheck.objects.get_or_create(job=event.job)
        Checker.objects.get_or_create(organization_id=event.organization_id)[0].run_soon()
