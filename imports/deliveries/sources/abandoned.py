"""Tells a text file that its sender gave up writing halfway, which no server can tell from a whole one."""

from pathlib import Path

from imports.deliveries.sftp.half_files import TextFile, is_text
from imports.files.models import Upload
from imports.jobs.models import JobInput, Status
from imports.suppliers.deliveries import SupplierDelivery
from transformations import InputFile
from transformations.dates_in_names import same_but_for_date
from transformations.messages.message import Message

DELIVERIES = 50


def sign_of_abandoning(supplier_id: int, upload: Upload, path: Path) -> Message | None:
    """What the last such file showed too is the supplier's habit. So a person who uploads one settles the matter."""
    new = TextFile(upload)
    if new.has_line_end or not is_text(InputFile(path, upload.name)):
        return None
    inputs = JobInput.objects.filter(job__supplier=supplier_id, job__kind=SupplierDelivery.kind)
    latest = inputs.exclude(job__status=Status.CANCELLED).select_related("upload").order_by("-job_id")[:DELIVERIES]
    last = next((TextFile(each.upload) for each in latest if same_but_for_date(each.upload.name, upload.name)), None)
    if last and last.has_line_end:
        return Message("cut_off.line_end")
    if last and new.stops_within_a_line_of(last):
        return Message("cut_off.prefix")
    is_habit = last is not None and last.has_short_last_line
    return Message("cut_off.short_line") if new.has_short_last_line and not is_habit else None
