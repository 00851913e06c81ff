"""Recognizes SDM's own workbooks among a supplier's files, whichever way they come back."""

from collections.abc import Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.deliveries.links.correcting import CLOSED, FOR_SUPPLIER, correct, takes_corrections
from imports.deliveries.links.rejected import opened
from imports.files.models import Upload
from imports.jobs.models import Job
from imports.suppliers.deliveries import SupplierDelivery
from transformations import Refusal
from transformations.for_suppliers.corrections_workbook import read_corrections
from transformations.for_suppliers.marks import CORRECTIONS, Mark, mark_of
from transformations.messages.message import verbatim


def mark_among(uploads: Sequence[Upload]) -> Mark | None:
    marks = [_mark_of(upload) for upload in uploads]
    if len(marks) == 1:
        return marks[0]
    return next((replace(mark, sheet=None) for mark in marks if mark and mark.kind == CORRECTIONS), None)


def _mark_of(upload: Upload) -> Mark | None:
    with upload.file.storage.open(upload.file.name) as file:
        return mark_of(file)


def merge_corrections(request: SupplierDelivery, upload: Upload, mark: Mark, channel: str) -> tuple[Job, bool]:
    """The job that they are for, and whether any is new. Taken as a delivery, these few rows would replace the rest."""
    job_id, seen = (*mark.numbers, 0, 0)[:2]
    job = Job.objects.filter(pk=job_id, kind=request.kind, supplier=request.supplier).first()
    if job is None:
        raise ValidationError(
            _("This workbook has corrections, but not for any delivery of this supplier."), FOR_SUPPLIER
        )
    if not takes_corrections(job):
        raise ValidationError(CLOSED, FOR_SUPPLIER)
    if mark.sheet is None:
        advice = _("These are the rows to correct. Save them as an Excel workbook (.xlsx), and send that by itself.")
        raise ValidationError(advice, FOR_SUPPLIER)
    with opened(job) as rejected, upload.file.storage.open(upload.file.name) as file:
        try:
            typed = read_corrections(file, mark.sheet, rejected.rows.labels)
        except Refusal as refusal:
            raise ValidationError(str(verbatim(refusal.message).translated(_)), FOR_SUPPLIER) from None
    return job, correct(job, typed, seen, channel)
