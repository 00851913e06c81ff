"""Announces that a supplier's file has not come: once, until the next file has come and its successor is missed too."""

from datetime import timedelta

from django.db.models import DateTimeField, DurationField, Exists, ExpressionWrapper, IntegerField, OuterRef, QuerySet
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from imports.jobs import events
from imports.jobs.models import Event, EventType
from imports.suppliers.models import Supplier
from imports.suppliers.publishing import locked

LAST_HEARD = Coalesce("last_delivered_at", "created_at")
DUE_AT = ExpressionWrapper(
    LAST_HEARD + ExpressionWrapper(Cast("expected_every_days", IntegerField()) * timedelta(days=1), DurationField()),
    DateTimeField(),
)


def announce_overdue_suppliers() -> None:
    for pk in list(_unannounced().values_list("pk", flat=True)):
        with locked(pk) as supplier:
            if supplier and supplier.next_due and _unannounced().filter(pk=pk).exists():  # of all schedulers, one
                details = {"id": pk, "name": supplier.name, "project": supplier.project_id}
                times = {"due_at": supplier.next_due, "last_delivered_at": supplier.last_delivered_at}
                details |= {name: time and time.isoformat() for name, time in times.items()}
                events.announce(EventType.SUPPLIER_OVERDUE, supplier.organization_id, details, supplier=pk)


def _unannounced() -> QuerySet[Supplier]:
    expected = Supplier.objects.filter(expected_every_days__isnull=False, organization__is_being_deleted=False)
    late = expected.alias(due=DUE_AT, last_heard=LAST_HEARD).filter(due__lt=timezone.now())
    told = Event.objects.filter(type=EventType.SUPPLIER_OVERDUE, supplier=OuterRef("pk"))
    return late.exclude(Exists(told.filter(created_at__gt=OuterRef("last_heard")))).order_by("pk")
