"""The e-mails that a supplier gets, if its settings say so. They hold no more than its link shows."""

from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.deliveries.links.rejected import BY_COLLEAGUES, count_for_supplier
from imports.jobs.models import Job
from imports.notifications.writing import in_language, one_line, write
from imports.suppliers.models import Supplier


def send_rejected_rows(job: Job, supplier: Supplier) -> None:
    if not (count := count_for_supplier(job)):
        return
    with in_language(supplier.language):
        # A colleague's name for a file was not meant for the supplier.
        file = f"#{job.pk}" if job.channel in BY_COLLEAGUES else one_line(job.name, 100)
        about = {"name": one_line(supplier.organization.name), "file": file, "count": count}
        subject = _("{name}: please correct {file}")
        text = ngettext(
            "{name} has received your file {file}, but could not take {count} row.",
            "{name} has received your file {file}, but could not take {count} rows.",
            count,
        )
        how = _("You can see the reasons, and correct the rows or upload the corrected workbook, on this page:")
        _write(supplier, f"rejected {job.pk}", subject.format(**about), text.format(**about), how, job)


def remind(supplier: Supplier, key: str) -> None:
    if not (due := supplier.next_due):
        return
    with in_language(supplier.language):
        about = {"name": one_line(supplier.organization.name), "day": date_format(localtime(due), "DATE_FORMAT")}
        subject = _("{name} is waiting for your file")
        text = _("{name} expected a file from you by {day}, and has not received it yet.")
        how = _("Please send it in your usual way, or upload it on this page:")
        _write(supplier, key, subject.format(**about), text.format(**about), how)


def _write(supplier: Supplier, key: str, subject: str, text: str, how: str, job: Job | None = None) -> None:
    owner = supplier.owner
    reply_to = owner.email if owner and owner.is_active and supplier.organization_id in owner.roles else ""
    fields = {"supplier": supplier, "job": job, "reply_to": reply_to}
    write(supplier.organization_id, key, supplier.email, subject, text, how, **fields)
