"""Deletes the organizations that are marked for it, a little at a time.

Files go before the rows that name them, so the next round takes up whatever a killed one left.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import PROTECT, ProtectedError, QuerySet, RestrictedError

from imports.accounts.models import Organization
from imports.deliveries.sftp.models import Delivery
from imports.files import storage
from imports.files.models import Upload
from imports.jobs import actions
from imports.jobs.models import UNFINISHED, Job
from imports.masterdata.models import ListVersion, MasterDataList
from imports.suppliers.models import Supplier
from imports.suppliers.versions import SupplierVersion

AT_ONCE = 200

logger = logging.getLogger(__name__)


def delete_marked_organizations() -> bool:
    """Whether there is more to do at once."""
    has_more = False
    for organization in Organization.objects.filter(is_being_deleted=True):
        has_more |= _stop_jobs(organization) or _delete_some(organization)
    return has_more


def _stop_jobs(organization: Organization) -> bool:
    unfinished = list(Job.objects.filter(organization=organization, status__in=UNFINISHED)[:AT_ONCE])
    for job in unfinished:
        with suppress(ValidationError, Job.DoesNotExist):  # it has just ended
            actions.cancel(job, None)
    return bool(unfinished)


def _delete_some(organization: Organization) -> bool:
    jobs = Job.objects.filter(organization=organization)
    lists = MasterDataList.objects.filter(organization=organization)
    if jobs.filter(heartbeat_at__isnull=False).exists():
        return False  # a worker may still write files, until it or the sweeper has cleared up
    lists.exclude(live=None).update(live=None)
    suppliers = Supplier.objects.filter(organization=organization)
    suppliers.exclude(live=None).update(live=None)
    versions = ListVersion.objects.filter(master_list__organization=organization)
    articles = SupplierVersion.objects.filter(supplier__organization=organization)
    if (
        _delete(jobs.only("pk"), lambda job: storage.delete_folder(f"jobs/{job.pk}"))
        or _delete(Delivery.objects.filter(organization=organization))
        or _delete(Upload.objects.filter(organization=organization), lambda upload: upload.file.delete(save=False))
        or _delete(versions, lambda version: storage.delete_folder(version.folder))
        or _delete(lists, lambda master_list: storage.delete_folder(master_list.folder))
        or _delete(articles, lambda version: storage.delete_folder(version.folder))
        or _delete(suppliers, lambda supplier: storage.delete_folder(supplier.folder))
        or any(map(_delete, _other_rows(organization)))
    ):
        return True
    storage.delete_folder(f"classifiers/{organization.pk}")
    storage.delete_folder(f"uploads/{organization.pk}")
    storage.delete_folder(f"pictures/{organization.pk}")
    logger.info("organization %s: deleting the last of it", organization.pk)
    return _delete(Organization.objects.filter(pk=organization.pk))


def _other_rows(organization: Organization) -> list[QuerySet[Any]]:
    """Those without files. Django deletes the ones that do not protect their organization."""
    relations: Any = Organization._meta.related_objects
    return [
        relation.related_model.objects.filter(**{relation.field.name: organization})
        for relation in relations
        if relation.on_delete is PROTECT and relation.related_model not in (Job, Upload, MasterDataList, Supplier)
    ]


def _delete(rows: QuerySet[Any], delete_files: Callable[[Any], None] = lambda row: None) -> bool:
    """The newest first, so that a job's follow-ups go before it."""
    some = list(rows.order_by("-pk")[:AT_ONCE])
    for row in some:
        delete_files(row)
    try:
        rows.filter(pk__in=[row.pk for row in some]).delete()
    except (ProtectedError, RestrictedError):
        return False  # their turn comes again when what uses them has gone
    return bool(some)
