"""Turns an event into a call for each webhook that wants it."""

import json
from typing import Any

from django.db import transaction

from imports.jobs.events import subscribe
from imports.jobs.models import Event, EventType, Status
from imports.webhooks.models import Webhook


def _wanting(event: Event) -> list[int]:
    if event.type not in EventType.values:
        return []
    active = Webhook.objects.filter(organization=event.organization_id, is_paused=False).order_by()
    return [pk for pk, events in active.values_list("pk", "events") if event.type in events]


@subscribe("call_webhooks", when=lambda event: bool(_wanting(event)))
def call_webhooks(event: Event) -> None:
    body = json.dumps({"type": event.type, "timestamp": event.created_at.isoformat(), "data": _data(event)})
    with transaction.atomic():
        for webhook in Webhook.objects.filter(pk__in=_wanting(event)).select_for_update(no_key=True).order_by("pk"):
            webhook.calls.get_or_create(event_number=event.pk, defaults={"type": event.type, "body": body})
            webhook.run_soon()


def _data(event: Event) -> dict[str, Any]:
    """A job's keys are those of the API."""
    if (job := event.job) is None:
        return dict(event.details)
    has_failed = event.status == Status.FAILED
    return {
        "id": job.pk,
        "status": event.status,
        "kind": job.kind,
        "file": job.name,
        "project": job.project_id,
        "list": job.master_list_id,
        "supplier": job.supplier_id,
        "rows": {name: getattr(job, f"rows_{name}") for name in ("read", "output", "rejected", "filtered")},
        "publication": job.publication or None,
        "changes_waiting": job.changes_waiting,
        "error": job.error if has_failed else None,
        "code": (job.error_code or None) if has_failed else None,
    }
