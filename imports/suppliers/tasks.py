"""The Celery task that wakes a scheduled delivery."""

from celery import shared_task

from imports.suppliers import scheduling
from imports.suppliers.models import GO_LIVE


@shared_task(name=GO_LIVE)
def go_live(appointment_id: int) -> None:
    scheduling.go_live(appointment_id)
