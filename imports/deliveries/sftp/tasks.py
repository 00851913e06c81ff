"""The Celery task that matches an organization's files with its lists."""

from celery import shared_task

from imports.deliveries.sftp import matching
from imports.deliveries.sftp.models import MATCH_FILES


@shared_task(name=MATCH_FILES)
def match_files(organization_id: int) -> None:
    matching.match_files(organization_id)
