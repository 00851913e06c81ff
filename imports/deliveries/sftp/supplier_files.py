"""Hands the files in suppliers' folders to `receive()`, each once and in the order in which they arrived."""

import re

from django.core.exceptions import ValidationError

from imports.deliveries.receiving import receive
from imports.deliveries.sftp.models import Delivery, Fate, State
from imports.files.models import Upload
from imports.jobs.models import Channel, Job, Publication, Status
from imports.suppliers import publishing
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier
from transformations.messages.message import Message

# What programs send after a file, to say that it is complete.
COMPANION = re.compile(r"\.(ok|done|ready|flag|md5|sha1|sha256|sig)\Z", re.IGNORECASE)


def take_suppliers_files(organization_id: int) -> None:
    due = Delivery.objects.filter(organization=organization_id, state=State.FINISHED, due_at__isnull=False)
    for supplier_id in set(due.exclude(supplier=None).values_list("supplier", flat=True)):
        with publishing.locked(supplier_id) as supplier:  # which also keeps other workers from the same files
            if supplier is None:
                continue
            for delivery in due.filter(supplier=supplier).order_by("arrived_at", "pk"):
                result, note, job = _take(delivery, supplier)
                Delivery.objects.filter(pk=delivery.pk).update(due_at=None, result=result, note=note, job=job)


def _take(delivery: Delivery, supplier: Supplier) -> tuple[Fate, str, Job | None]:
    if COMPANION.search(delivery.name):
        return Fate.COMPANION, "", None
    if _is_from_archive(delivery):
        return Fate.OUTDATED, "", None
    Upload.objects.filter(deliveries=delivery).update(name=delivery.name)  # it may have had a temporary one
    uploads = list(Upload.objects.filter(deliveries=delivery))
    try:
        asked = SupplierDelivery(supplier=supplier.pk)
        job, is_unchanged = receive(asked, uploads, supplier.organization, None, Channel.SFTP)
    except ValidationError as error:
        return Fate.REFUSED, " ".join(error.messages), None
    return (Fate.UNCHANGED, Message("delivery_unchanged"), job) if is_unchanged else (Fate.IMPORTED, "", job)


def _is_from_archive(delivery: Delivery) -> bool:
    """Some senders repeat all their old files every night. January's must not replace February's again."""
    jobs = Job.objects.filter(supplier=delivery.supplier_id, kind=SupplierDelivery.kind)
    taken = jobs.filter(inputs__upload=delivery.upload_id, publication=Publication.PUBLISHED).first()
    if taken is None:
        return False
    later = jobs.filter(pk__gt=taken.pk).exclude(status__in=[Status.FAILED, Status.CANCELLED])
    return any(not job.report.get("articles", {}).get("is_update") for job in later.only("report").iterator())
