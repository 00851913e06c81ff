"""Deletes old versions, jobs and delivered files, if SDM_RETENTION_DAYS says so."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Max, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from imports.deliveries.mail.deciding import forget_old_mail
from imports.deliveries.sftp.models import Delivery
from imports.files import storage
from imports.files.uploads import delete_if_unused
from imports.jobs.expiry import delete_job
from imports.jobs.models import Channel, Event, EventType, Job, Status
from imports.masterdata import publishing
from imports.masterdata.models import MasterDataList
from imports.masterdata.versioned import Versioned
from imports.suppliers.models import Supplier

AT_ONCE = 50  # so that years of backlog hold no lock for long

logger = logging.getLogger(__name__)


def apply_retention() -> bool:
    """Whether it deleted anything, so that there may be more."""
    if settings.SDM_RETENTION_DAYS <= 0:
        return False
    cutoff = timezone.now() - timedelta(days=settings.SDM_RETENTION_DAYS)
    return (
        _delete_versions(cutoff)
        + _delete_deliveries(cutoff)
        + forget_old_mail(cutoff, AT_ONCE)
        + _delete_jobs(cutoff)
        + _delete_events(cutoff)
        > 0
    )


def _outdated_versions(owner: Versioned, cutoff: datetime) -> Any:
    """A version ages from the day it was replaced: yesterday's bad delivery must leave something to roll back to."""
    published = owner.versions.exclude(number=None).annotate(went_live=Coalesce("restored_at", "published_at"))
    last = published.aggregate(highest=Max("number"), change=Max("went_live", filter=Q(went_live__lt=cutoff)))
    if last["change"] is None:
        return published.none()
    # The highest stays, or its number would be reused.
    replaced = published.filter(went_live__lt=last["change"], number__lt=last["highest"])
    return replaced.exclude(owner.needed_versions()).exclude(pk=owner.live_id or 0)


def _delete_versions(cutoff: datetime) -> int:
    count = 0
    for owner in [*MasterDataList.objects.only("live"), *Supplier.objects.only("live")]:
        if not _outdated_versions(owner, cutoff).exists():
            continue
        with publishing.locked(owner.pk, type(owner)) as current:  # someone may be restoring one
            versions = list(_outdated_versions(current, cutoff).order_by("number")[:AT_ONCE]) if current else []
            owner.versions.filter(pk__in=[version.pk for version in versions]).delete()
        for version in versions:
            storage.delete_folder(version.folder)
            logger.info("%s %s: retention deleted version %s", owner._meta.verbose_name, owner.pk, version.number)
        count += len(versions)
    return count


def _delete_deliveries(cutoff: datetime) -> int:
    """Those that are still in the organization's SFTP folder stay: a list may need one to complete a later delivery."""
    old = Delivery.objects.filter(arrived_at__lt=cutoff, due_at=None).exclude(gone="", supplier=None)
    deliveries = list(old.select_related("upload")[:AT_ONCE])
    for delivery in deliveries:
        delivery.delete()
        if delivery.upload:
            delete_if_unused(delivery.upload)
    return len(deliveries)


def _delete_jobs(cutoff: datetime) -> int:
    """A kept version keeps its job. The examples stay too, since their jobs show that they were loaded."""
    closed = Job.objects.filter(status__in=[Status.DONE, Status.FAILED, Status.CANCELLED], version=None)
    closed = closed.filter(article_versions=None, holding_versions=None, pushes=None)
    closed = closed.filter(follow_ups=None)  # those expire first, with their own files
    old = closed.filter(created_at__lt=cutoff, finished_at__lt=cutoff).exclude(closed_at__gte=cutoff)
    jobs = list(old.exclude(channel=Channel.DEMO).only("pk")[:AT_ONCE])
    for job in jobs:
        logger.info("job %s: retention deletes it", job.pk)
        delete_job(job)
    return len(jobs)


def _delete_events(cutoff: datetime) -> int:
    """A job takes its own along. That a supplier was overdue stays known, or it would be announced again."""
    old = Event.objects.filter(job=None, reactions=None, created_at__lt=cutoff)
    old = old.exclude(type=EventType.SUPPLIER_OVERDUE, supplier__isnull=False)
    return Event.objects.filter(pk__in=list(old.values_list("pk", flat=True)[:AT_ONCE])).delete()[0]
