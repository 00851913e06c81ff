"""The Celery task that matches an organization's files with its lists, and delivers those of its suppliers."""

from celery import shared_task

from imports.deliveries.sftp import matching
from imports.deliveries.sftp.models import MATCH_FILES
from imports.deliveries.sftp.supplier_files import take_suppliers_files


@shared_task(name=MATCH_FILES)
def match_files(organization_id: int) -> None:
    try:
        take_suppliers_files(organization_id)
    finally:  # no supplier's file holds up the organization's own
        matching.match_files(organization_id)
