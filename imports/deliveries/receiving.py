"""`receive()`, which every channel calls with the files that reached it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.files import File

from imports.accounts.models import Organization
from imports.deliveries.links.returned import mark_among, merge_corrections
from imports.files.models import Upload
from imports.files.uploads import as_uploads
from imports.jobs.intake import submit
from imports.jobs.models import Channel, Job
from imports.jobs.requests import JobRequest
from imports.suppliers.deliveries import SupplierDelivery
from transformations.for_suppliers.marks import CORRECTIONS

# Here someone waits for the answer, and means what they send. Other channels may repeat a file every night.
ATTENDED = (Channel.ADMIN, Channel.API)


class Receipt(NamedTuple):
    job: Job
    is_unchanged: bool = False  # nothing was started, and `job` is the earlier one that had the same files


def receive(
    request: JobRequest,
    files: Sequence[File | Upload],
    organization: Organization,
    user: Any = None,
    channel: str = Channel.ADMIN,
) -> Receipt:
    """Stores the files with their checksums, and starts a job unless it could change nothing.

    A supplier's workbook of corrections starts none: it merges into the job that it was made for.
    Raises ValidationError, and then stores nothing. The channel has checked that the sender may deliver this.
    """
    with as_uploads(organization.pk, files) as uploads:
        if isinstance(request, SupplierDelivery) and (mark := mark_among(uploads)):
            if mark.kind == CORRECTIONS:
                job, is_new = merge_corrections(request, uploads[0], mark, channel)
                return Receipt(job, is_unchanged=not is_new)
            request = request.model_copy(update={"template_sheet": mark.sheet})
        with request.locked():
            if earlier := request.unchanged_since(uploads, is_attended=channel in ATTENDED):
                return Receipt(earlier, is_unchanged=True)
            return Receipt(submit(request, uploads, organization, user, channel))
