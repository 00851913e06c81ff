"""Deletes old versions, jobs and delivered files, if SDM_RETENTION_DAYS says so."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from imports.deliveries.sftp.models import Delivery
from imports.files import storage
from imports.files.uploads import delete_if_unused
from imports.jobs.expiry import delete_job
from imports.jobs.models import Channel, Job, Status
from imports.masterdata import publishing
from imports.masterdata.models import ListVersion
from imports.masterdata.references import is_still_read

AT_ONCE = 50  # so that years of backlog do not hold up the scheduler's other chores

logger = logging.getLogger(__name__)


def apply_retention() -> None:
    if settings.SDM_RETENTION_DAYS > 0:
        cutoff = timezone.now() - timedelta(days=settings.SDM_RETENTION_DAYS)
        _delete_versions(cutoff)
        _delete_deliveries(cutoff)
        _delete_jobs(cutoff)


def _outdated_versions(cutoff: datetime) -> QuerySet[ListVersion]:
    """A version ages from the day it was replaced: yesterday's bad delivery must leave something to roll back to."""
    published = ListVersion.objects.filter(number__isnull=False).alias(
        went_live=Coalesce("restored_at", "published_at")
    )
    siblings = published.filter(master_list=OuterRef("master_list"))
    replaced = siblings.filter(went_live__gt=OuterRef("went_live"), went_live__lt=cutoff)
    later_number = siblings.filter(number__gt=OuterRef("number"))  # the highest stays, or its number would be reused
    is_live = ListVersion.objects.filter(pk=OuterRef("pk"), master_list__live=OuterRef("pk"))
    return published.filter(Exists(replaced), Exists(later_number), ~Exists(is_live), ~is_still_read())


def _delete_versions(cutoff: datetime) -> None:
    for version in list(_outdated_versions(cutoff)[:AT_ONCE]):
        with publishing.locked(version.master_list_id):  # someone may be restoring it
            deleted, _ = _outdated_versions(cutoff).filter(pk=version.pk).delete()
        if deleted:
            storage.delete_folder(version.folder)
            logger.info("list %s: retention deleted version %s", version.master_list_id, version.number)


def _delete_deliveries(cutoff: datetime) -> None:
    """Those that are still in the SFTP folder stay: a list may need one to complete a later delivery."""
    old = Delivery.objects.filter(arrived_at__lt=cutoff, due_at=None).exclude(gone="")
    for delivery in list(old.select_related("upload")[:AT_ONCE]):
        delivery.delete()
        if delivery.upload:
            delete_if_unused(delivery.upload)


def _delete_jobs(cutoff: datetime) -> None:
    """A kept version keeps its job. The examples stay too, since their jobs show that they were loaded."""
    closed = Job.objects.filter(status__in=[Status.DONE, Status.FAILED, Status.CANCELLED], version=None)
    closed = closed.filter(follow_ups=None)  # those expire first, with their own files
    old = closed.filter(created_at__lt=cutoff, finished_at__lt=cutoff).exclude(closed_at__gte=cutoff)
    for job in list(old.exclude(channel=Channel.DEMO).only("pk")[:AT_ONCE]):
        logger.info("job %s: retention deletes it", job.pk)
        delete_job(job)
