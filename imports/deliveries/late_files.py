"""Holds a file whose name has an older date than one that the list has already taken, whichever way it came."""

from collections.abc import Sequence
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.utils import timezone

from imports.deliveries.earlier import patterns_of, published_inputs
from imports.jobs.events import subscribe
from imports.jobs.intake import submit
from imports.jobs.models import Event, Job, Publication, Status
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import MasterDataList, Mode
from transformations import InputFile
from transformations.masterdata.patterns import date_in
from transformations.messages.message import Message

VERSIONS = 100


def older_date(job: Job, master_list: MasterDataList, files: Sequence[InputFile] = ()) -> str:
    names = [upload.name for upload in job.uploads]
    for pattern in patterns_of(master_list):
        dated = [(date, name) for name in names if (date := date_in(pattern, name))]
        if dated and (newest := _newest_taken(master_list, pattern)) and max(dated)[0] < newest[0]:
            return Message("held.older_date", file=max(dated)[1], newer=newest[1])
    return ""


def _newest_taken(master_list: MasterDataList, pattern: str) -> tuple[tuple[int, ...], str] | None:
    names = published_inputs(master_list, VERSIONS).values_list("upload__name", flat=True)
    taken = [(date, name) for name in names if (date := date_in(pattern, name))]
    if master_list.mode == Mode.REPLACE:
        return next(iter(taken), None)
    # An upsert keeps the values of all its files. One that was misdated into the future must not hold them for ever.
    now = timezone.localtime().timetuple()[:6]
    return max(taken[:1] + [entry for entry in taken if entry[0] <= now], default=None)


def _was_overtaken_while_held(event: Event) -> bool:
    return (event.status, event.publication) == (Status.CANCELLED, Publication.SUPERSEDED)


@subscribe("ask_again_about_late_upsert", when=_was_overtaken_while_held)
def ask_again_about_late_upsert(event: Event) -> None:
    """No later upsert brings a late one's rows, so it goes on waiting for a person, compared with the new version."""
    job = event.job
    if not job or job.kind != ListImport.kind or not job.master_list or job.master_list.mode != Mode.UPSERT:
        return
    repeats = job.master_list.jobs.filter(kind=job.kind, pk__gt=job.pk, inputs__upload=job.uploads[0])
    with suppress(ValidationError), job.request.locked():  # if it is refused, the cancelled job still says why
        if not repeats.exists() and older_date(job, job.master_list):
            submit(job.request.again(), job.uploads, job.organization, job.created_by, job.channel)
