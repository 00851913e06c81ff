"""A delivery with a later date is checked at once, and runs again on that day against what is live then."""

from datetime import datetime, time

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from imports.jobs.models import Job
from imports.masterdata import holding
from imports.suppliers import publishing
from imports.suppliers.models import Appointment


def is_early(job: Job) -> bool:
    return job.goes_live_on is not None and job.goes_live_on > timezone.localdate()


def make_appointment(job: Job) -> None:
    assert job.goes_live_on
    midnight = timezone.make_aware(datetime.combine(job.goes_live_on, time.min))
    Appointment.objects.update_or_create(job=job, defaults={"due_at": midnight})


def go_live(appointment_id: int) -> None:
    """All of the supplier's that are due are queued together, so that they keep their order."""
    supplier_id = Appointment.objects.filter(pk=appointment_id).values_list("job__supplier", flat=True).first()
    with publishing.locked(supplier_id):
        due = Appointment.objects.filter(job__supplier=supplier_id, job__goes_live_on__lte=timezone.localdate())
        for job in Job.objects.filter(pk__in=due.values("job")).select_for_update().order_by("pk"):
            if job.is_being_corrected():
                return  # the scheduler asks again
            due.filter(job=job).delete()
            if job.is_scheduled:
                holding.run_anew(job)


def check_is_not_scheduled(job: Job) -> None:
    if job.is_scheduled and job.goes_live_on:
        text = _("This delivery goes live by itself on {day}. To publish it sooner, cancel it and upload it again.")
        raise ValidationError(text.format(day=date_format(job.goes_live_on)))
