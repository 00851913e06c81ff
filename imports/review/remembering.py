"""Saves a fix in a step of the project, list or supplier, exactly as the worker proved it in the fix's preview."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, may
from imports.configuration.history.recording import changes_by
from imports.configuration.steps import StepJson, steps_of
from imports.jobs.models import Job, Status
from imports.review.fix_previews import Fix, FixPreview
from imports.review.models import Correction
from transformations.messages.message import Message


def steps_now(job: Job) -> list[StepJson] | None:
    """All that would run on the job's file today. None if there is no longer anyone to remember a fix."""
    if (owner := _owner_of(job)) is None:
        return None
    shared = steps_of(owner.project) if "articles" in job.plan else []
    return steps_of(owner) + shared


def _owner_of(job: Job) -> Any:
    """A supplier's fix never goes into the project, which others share."""
    return job.supplier if "articles" in job.plan else job.project or job.master_list


def remember(correction: Correction, user: Any, preview_id: int) -> None:
    """Call this in the transaction that makes the correction."""
    job = correction.job
    if not may(user, Ability.CONFIGURE, job.organization_id):
        raise PermissionDenied(_("Only a manager, IT or an admin may change the steps."))
    preview = job.follow_ups.filter(pk=preview_id, kind=FixPreview.kind, status=Status.DONE).first()
    fix = Fix.model_validate(correction, from_attributes=True)
    if preview is None or preview.request_as(FixPreview).fix != fix or not (proved := preview.report.get("remembered")):
        raise ValidationError(
            _("This fix has not been checked for remembering. Wait for its preview, then save again.")
        )
    owner = _owner_of(job)
    steps: list[Any] = list(owner.steps.select_for_update()) if owner else []
    if owner is None or steps_now(job) != preview.request_as(FixPreview).steps:
        raise ValidationError(_("The steps have just been changed. Wait for the new preview, then save again."))
    if proved["position"] < len(steps):
        step = steps[proved["position"]]
    else:
        position = max((each.position + 1 for each in steps), default=0)
        step = owner.steps.model(**{owner.steps.field.name: owner}, type=proved["step"]["type"], position=position)
    step.params = step.params | {"fields": proved["step"]["fields"]}
    step.full_clean()
    with changes_by(user, Message("way.remembered")):
        step.save()
    correction.is_remembered = True
    correction.save(update_fields=["is_remembered"])
