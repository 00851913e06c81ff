"""Saves the supplier with its format and mapping, and delivers the file: all of that, or nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from imports.accounts.models import Organization
from imports.configuration.history.documents import save_checked
from imports.configuration.history.steps import write_steps
from imports.configuration.steps import steps_of
from imports.files.models import InputFormat
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.projects.layouts.creating import article_layout, free_name
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.freshness import out_of_date, recipes_now
from imports.suppliers.history import SUPPLIERS
from imports.suppliers.models import Supplier
from imports.suppliers.onboarding.proposals import MappingProposal, Setup
from imports.suppliers.onboarding.start_forms import check_name_is_free
from transformations.suggest.supplier_steps import Filling, divides, first_steps, with_further_file


def first_delivery(start: Job) -> Job | None:
    """If this file's set-up has been finished."""
    return Job.objects.filter(pk=start.report.get("delivery"), organization_id=start.organization_id).first()


@transaction.atomic
def finish(proposal: Job, fillings: Sequence[Filling], user: Any) -> Job:
    """Raises ValidationError. A second call, as after Back, changes nothing and gives the same delivery."""
    Organization.objects.select_for_update(no_key=True).get(pk=proposal.organization_id)  # so that names stay free
    start = Job.objects.get(pk=proposal.subject_id or 0)
    if delivery := first_delivery(start):
        return delivery
    setup, organization_id = Setup.of(start), start.organization_id
    project, supplier = setup.saved(organization_id)
    if supplier is None:
        check_name_is_free(organization_id, setup.name)
        supplier = Supplier(organization_id=organization_id, name=setup.name, language=setup.language)
        supplier.project = project or article_layout(organization_id)
        supplier.owner = user if organization_id in user.roles else None
        save_checked(supplier)
    with _staying_up_to_date(supplier.pk):
        _add_file(SUPPLIERS.locked(supplier.pk), setup, proposal, fillings)
    delivery = submit(SupplierDelivery(supplier=supplier.pk), start.uploads, start.organization, user)
    Job.objects.filter(pk=start.pk).update(report=start.report | {"delivery": delivery.pk})
    return delivery


@contextmanager
def _staying_up_to_date(supplier_id: int) -> Iterator[None]:
    """Exceptions for a new format change nothing about the articles that other files brought."""
    before = SUPPLIERS.locked(supplier_id)
    was_up_to_date = before.live_id and not out_of_date([before])
    yield
    if was_up_to_date:
        recipe = recipes_now([Supplier.objects.get(pk=supplier_id)])[supplier_id]
        before.versions.filter(pk=before.live_id).update(made_with=str(recipe))


def _add_file(supplier: Supplier, setup: Setup, proposal: Job, fillings: Sequence[Filling]) -> None:
    chosen, formats, steps = proposal.request_as(MappingProposal).format, supplier.formats, steps_of(supplier)
    if not formats and (steps or supplier.live_id):
        text = _("This supplier's other files would no longer be read. First choose their format in its settings.")
        raise ValidationError(text)
    wanted = _("{supplier} update").format(supplier=supplier.name) if setup.is_update else supplier.name
    own = InputFormat(organization_id=supplier.organization_id, file_type=chosen["file_type"])
    own.name = free_name(InputFormat, supplier.organization_id, wanted)
    own.params = chosen["params"] | ({"is_update": True} if setup.is_update else {})
    save_checked(own)
    if not formats and not setup.is_update:
        steps = first_steps(fillings, own.name)
    elif any(each.is_divided and each.per_column and not divides(steps, each.name) for each in fillings):
        raise ValidationError(_("This supplier's prices are not divided by a column so far. Choose a fixed quantity."))
    else:
        steps = with_further_file(steps, fillings, own.name, setup.is_update)
    write_steps(supplier, {"steps": steps})
    fitting = next((each for each in formats if each.name == proposal.report["already_fits"]), None)
    is_whole = fitting is not None and not fitting.params.get("is_update")
    if fitting and is_whole and setup.is_update and _columns(fitting.params) >= _columns(own.params):
        text = _("Its columns do not tell this file from a whole delivery. Set the supplier's mode to Update instead.")
        raise ValidationError(text)
    # Behind a format that fits the same file it would never be tried.
    formats.insert(formats.index(fitting) if fitting else len(formats), own)
    supplier.set_formats(formats)


def _columns(params: dict[str, Any]) -> set[str]:
    parts = params.get("sheets") or params.get("sources") or [params]
    return {str(each.get("name") or each) for part in parts for each in part.get("columns", []) if each}
