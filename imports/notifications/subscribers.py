"""The occasions for an e-mail."""

from typing import Any

from django.dispatch import receiver
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.accounts.access import organization_id_of
from imports.deliveries.mail.models import IncomingMail
from imports.deliveries.mail.signals import files_wait
from imports.jobs.events import subscribe
from imports.jobs.models import Event, EventType, Job, Status
from imports.notifications import owners, to_suppliers
from imports.remotes.signals import remote_broken
from imports.remotes.work import RemoteWork
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier


def _needs_someone(event: Event) -> bool:
    is_bad_news = event.type in (EventType.JOB_FAILED, EventType.JOB_REVIEW)
    return is_bad_news and event.job is not None and event.job.supplier_id is not None


@subscribe("mail_about_delivery", when=_needs_someone)
def mail_about_delivery(event: Event) -> None:
    """Once for each job. Whoever then works on it needs no e-mail about each step."""
    job = event.job
    if not job or not (supplier := job.supplier) or job.status != event.status:
        return
    if job.is_scheduled and not job.rows_rejected:
        return
    key = f"{event.type} {job.pk}{' scheduled' * job.is_scheduled}"
    owners.tell(job.organization_id, supplier, key, lambda: _about_job(job.pk, supplier), job.get_absolute_url())
    is_from_supplier = job.kind == SupplierDelivery.kind and not job.retry_of_id
    if supplier.gets_rejected_rows and is_from_supplier and job.status == Status.REVIEW:
        to_suppliers.send_rejected_rows(job, supplier)


def _about_job(job_id: int, supplier: Supplier) -> tuple[str, str]:
    job = Job.objects.defer(*Job.BULKY).get(pk=job_id)  # its error is put into words as it is loaded
    names = {"supplier": supplier.name, "file": job.name}
    if job.status == Status.FAILED:
        return _("{supplier}: {file} failed").format(**names), job.error
    rejected, changes = job.rows_rejected or 0, job.changes_waiting
    reasons = [
        job.is_held and _("The whole delivery is held."),
        job.has_questions and _("SDM has a question about the file."),
        rejected and ngettext("{n} row was rejected.", "{n} rows were rejected.", rejected).format(n=rejected),
        changes
        and ngettext("{n} change waits for a decision.", "{n} changes wait for a decision.", changes).format(n=changes),
    ]
    return _("{supplier}: {file} needs review").format(**names), " ".join(map(str, filter(None, reasons)))


@subscribe("mail_about_overdue", when=lambda event: event.type == EventType.SUPPLIER_OVERDUE)
def mail_about_overdue(event: Event) -> None:
    supplier = event.supplier
    if not supplier or not (due := supplier.next_due) or due > timezone.now():  # the file has come meanwhile
        return

    def words() -> tuple[str, str]:
        day = date_format(timezone.localtime(due), "DATE_FORMAT")
        headline = _("{supplier} is overdue").format(supplier=supplier.name)
        return headline, _("A file was due by {day}, and has not come.").format(day=day)

    owners.tell(event.organization_id, supplier, f"overdue {event.pk}", words, supplier.get_absolute_url())
    if supplier.gets_reminders:
        to_suppliers.remind(supplier, f"reminder {event.pk}")


@receiver(remote_broken)
def mail_about_broken(remote: RemoteWork, **kwargs: Any) -> None:
    def words() -> tuple[str, str]:
        headline = _("Not working: {kind} {name}").format(kind=remote._meta.verbose_name, name=remote)
        return headline, remote.stored().get().error

    supplier = Supplier.objects.filter(pk=remote.concerned_supplier_id or 0).first()
    key = f"broken {remote._meta.model_name} {remote.pk} {remote.broken_since:%F %T.%f}"
    owners.tell(organization_id_of(remote), supplier, key, words, remote.page_url())


@receiver(files_wait)
def mail_about_waiting_files(mail: IncomingMail, **kwargs: Any) -> None:
    """Anyone can write to a mailbox, so strangers' messages cause one e-mail a day."""

    def words() -> tuple[str, str]:
        reason = IncomingMail.objects.get(pk=mail.pk).reason  # it is put into words as it is loaded
        if mail.supplier:
            return _("{supplier}: a message with files waits for you").format(supplier=mail.supplier.name), reason
        return _("A message with files waits for you"), reason

    occasion = mail.pk if mail.supplier else f"{mail.organization_id} {timezone.localdate()}"
    owners.tell(mail.organization_id, mail.supplier, f"waiting {occasion}", words, mail.get_absolute_url())
