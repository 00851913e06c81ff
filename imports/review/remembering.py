"""Saves a fix in a step of the project or list, exactly as the worker proved it in the fix's preview."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, may
from imports.configuration.history.recording import changes_by
from imports.jobs.models import Status
from imports.review.fix_previews import Fix, FixPreview
from imports.review.models import Correction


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
    owner = job.project or job.master_list
    steps: list[Any] = list(owner.steps.select_for_update()) if owner else []
    if owner is None or [step.as_json() for step in steps] != preview.request_as(FixPreview).steps:
        raise ValidationError(_("The steps have just been changed. Wait for the new preview, then save again."))
    step = steps[proved["position"]]
    step.params = step.params | {"fields": proved["step"]["fields"]}
    step.full_clean()
    with changes_by(user, "Remember this fix"):
        step.save()
    correction.is_remembered = True
    correction.save(update_fields=["is_remembered"])
