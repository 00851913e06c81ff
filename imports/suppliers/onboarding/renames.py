"""Asks on a failed delivery what a lost column is called now, and mends the supplier's settings with the answer."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from imports.configuration.history.documents import save_checked
from imports.configuration.history.steps import write_steps
from imports.configuration.steps import steps_of
from imports.files.limits import configured_limits
from imports.files.models import InputFormat
from imports.jobs.actions import retry
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.suppliers.history import SUPPLIERS
from imports.suppliers.models import Supplier
from imports.suppliers.onboarding.format_copies import copy_for
from transformations import InputFile, Refusal
from transformations.suggest.renamed_columns import renamed_columns, with_new_names

CAUSES = ("missing_column", "format_does_not_fit")


@contextmanager
def looking_for_renames(attempt: Attempt, file: InputFile) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.cause.code in CAUSES:
            attempt.findings["renamed"] = renamed_columns(file, attempt.job.plan, refusal, configured_limits())
        raise


def open_renames(job: Job) -> dict[str, Any] | None:
    is_open = job.status == Status.FAILED and job.supplier_id and not job.retries.exists()
    return job.report.get("renamed") if is_open else None


@transaction.atomic
def answer(job: Job, user: Any, chosen: Mapping[str, str]) -> Job:
    """`chosen` has a new name for each lost column. Returns the job that runs the file again."""
    supplier = SUPPLIERS.locked(job.supplier_id or 0)
    if supplier is None or not (asked := open_renames(job)):
        raise ValidationError(_("This job has been run again meanwhile, so your answer was not used."))
    offered = {each["column"]: [one["name"] for one in each["candidates"]] for each in asked["questions"]}
    if any(chosen.get(column) not in names for column, names in offered.items()):
        raise ValidationError(_("Choose the new name of each missing column."))
    if len(set(chosen.values())) < len(chosen):
        raise ValidationError(_("One column cannot take the place of two."))
    later = job.request.later_deliveries(job).only("report")
    if any(not each.report.get("articles", {}).get("is_update") for each in later):
        raise ValidationError(_("A later delivery has arrived, whose values this file would overwrite."))
    own, before = _format_to_mend(supplier, asked["format"]), steps_of(supplier)
    params, steps = with_new_names(own.params if own else None, before, chosen, asked["unused"])
    if own and params != own.params:
        own.params = params
        save_checked(own)
    elif steps == before:
        raise ValidationError(_("SDM cannot put this name into the supplier's settings. Change its mapping there."))
    if steps != before:
        write_steps(supplier, {"steps": steps})
    return retry(job, user)


def _format_to_mend(supplier: Supplier, name: str | None) -> InputFormat | None:
    """One that other suppliers use too stays as it is for them."""
    if name is None:
        return None
    formats = supplier.formats
    if (own := next((each for each in formats if each.name == name), None)) is None:
        raise ValidationError(_("The format that read this file has been renamed or removed. Run the job again."))
    if not own.supplier_links.exclude(supplier=supplier).exclude(supplier=None).exists():
        return InputFormat.objects.select_for_update().get(pk=own.pk)
    copy = copy_for(supplier, own)
    supplier.set_formats([copy if each == own else each for each in formats])
    return copy
