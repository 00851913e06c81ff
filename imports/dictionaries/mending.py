"""Runs a waiting job's files again, as a new job that has today's choices, lists and steps."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from imports.classification.models import Assignment
from imports.dictionaries.queue import waiting
from imports.jobs.intake import submit
from imports.jobs.models import UNFINISHED, Job, Publication, Status
from imports.masterdata.list_imports import ListImport
from imports.review.plans import corrected_plan
from imports.review.questions.answering import stop_waiting
from imports.suppliers.deliveries import SupplierDelivery


@dataclass
class Mended:
    successors: dict[int, Job] = field(default_factory=dict)  # by the id of the job that each replaces
    left: list[tuple[Job, str]] = field(default_factory=list)  # each with the reason


def run_again(jobs: Iterable[Job], user: Any) -> Mended:
    """In the order in which the files first came."""
    mended, ordered = Mended(), sorted(jobs, key=_place)
    for job in ordered:
        try:
            with transaction.atomic(), job.request.locked():
                if current := waiting(Job.objects.filter(pk=job.pk)).select_for_update(of=["self"]).first():
                    mended.successors[job.pk] = _replace(current, user, ordered, mended)
        except ValidationError as error:
            mended.left.append((job, " ".join(error.messages)))
    return mended


def _replace(job: Job, user: Any, together: list[Job], mended: Mended) -> Job:
    request = job.request.again()
    if isinstance(request, SupplierDelivery):
        request = request.model_copy(update={"first_job": _place(job), "newer_updates": _newer_updates(job)})
    elif isinstance(request, ListImport):
        _check_not_gone_back(job, job.master_list)
        repeated = [each.pk for each in (*together, *mended.successors.values())]
        if later := request.later_deliveries(job).exclude(pk__in=repeated).last():
            raise _overtaken_by(later)
    successor = submit(request, job.uploads, job.organization, user, retry_of=job)
    _keep_mode(job, successor)
    _hand_over_corrections(job, successor)
    Job.objects.filter(pk=successor.pk).update(plan=successor.plan)  # no worker sees it before the commit
    Job.objects.filter(pk=job.pk).update(report=job.report | {"mended": {"job": successor.pk, "by": str(user)}})
    stop_waiting(job, user)
    return successor


def _place(job: Job) -> int:
    return int(job.request_json.get("first_job") or job.pk)


def _newer_updates(job: Job) -> list[int]:
    """Their values stay. A delivery that is whole, or that changed which articles there are, cannot be passed."""
    _check_not_gone_back(job, job.supplier)
    if job.is_scheduled:
        return []
    since = Job.objects.filter(kind=job.kind, supplier=job.supplier_id, pk__gt=_place(job))
    # One that has run again since is cancelled, but its values are live.
    counting = Q(publication__in=[Publication.PUBLISHED, Publication.HELD]) | Q(status__in=UNFINISHED)
    counting &= ~Q(publication=Publication.HELD, status=Status.CANCELLED)
    newer = {each for each in since.filter(counting).defer("plan") if _place(each) > _place(job)}
    newer |= set(job.request.later_deliveries(job).exclude(goes_live_on=None).defer("plan"))
    for each in newer:
        counts = each.report.get("articles", {})
        is_harmless = counts.get("is_update") and not counts["removed"]
        if each.publication != Publication.PUBLISHED or not is_harmless:
            raise _overtaken_by(each)
        if counts["added"] and not job.report["articles"]["is_update"]:
            raise _overtaken_by(each)
    return sorted(each.pk for each in newer)


def _check_not_gone_back(job: Job, owner: Any) -> None:
    is_out = owner and owner.live and job.publication == Publication.PUBLISHED
    if is_out and owner.live.submission != owner.newest_submission:
        raise ValidationError(_("Someone has gone back to an earlier version, which this file would undo."))


def _overtaken_by(later: Job) -> ValidationError:
    if later.status in UNFINISHED:
        return ValidationError(_("Job {job} has to finish first.").format(job=later.pk))
    text = _("Its file would undo the later delivery in job {job}. The choices apply from the next file on.")
    return ValidationError(text.format(job=later.pk))


def _keep_mode(job: Job, successor: Job) -> None:
    """A file that was sent as an update must not come back as the whole range."""
    if "articles" in job.plan:
        successor.plan["articles"]["mode"] = job.plan["articles"]["mode"]
    elif "list_import" in job.plan and job.plan["list_import"]["mode"] != successor.plan["list_import"]["mode"]:
        raise ValidationError(_("The list's mode has changed since. The choices apply from the next file on."))


def _hand_over_corrections(job: Job, successor: Job) -> None:
    """They name rows and steps by their positions, so both must be the same."""
    if not (corrections := list(job.corrections.standing())):
        return
    if any(job.plan.get(part) != successor.plan.get(part) for part in ("formats", "list_import", "steps", "answers")):
        raise ValidationError(_("The settings have changed since, so its corrections would be lost."))
    successor.plan["corrections"] = corrected_plan(job, [each.pk for each in corrections])["corrections"]
    for correction in corrections:
        taught = Assignment.objects.filter(correction=correction.pk)
        correction.pk, correction.job, correction.is_applied = None, successor, True
        correction.save(force_insert=True)
        taught.update(correction=correction)  # so that undoing a confirmed category there forgets it too
