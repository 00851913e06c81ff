"""Answers a job's questions by running its files as a new job. The old one notes in its report who answered."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.accounts.access import Ability, may
from imports.accounts.models import Organization
from imports.configuration.history.recording import changes_by
from imports.jobs import actions
from imports.jobs.intake import submit
from imports.jobs.models import UNFINISHED, Channel, Job, Status
from imports.jobs.transitions import transition
from imports.review.questions.keeping import Question, given
from imports.review.questions.places import place_for
from transformations.messages.message import Message
from transformations.names import quote


def open_questions(job: Job) -> list[Question]:
    is_waiting = job.status in (Status.REVIEW, Status.FAILED) and job.request.is_correctable
    is_closed = "answered" in job.report or "left_unanswered" in job.report
    return job.report.get("questions", []) if is_waiting and not is_closed else []


def answer(
    job: Job,
    user: Any,
    values: Mapping[str, Any],
    *,
    keep: bool,
    corrections_given_up: int = 0,
    channel: str = Channel.ADMIN,
) -> Job:
    """`values` go by the questions' ids. The same answers again give the same new job."""
    if keep and not may(user, Ability.CONFIGURE, job.organization_id):
        raise PermissionDenied(_("Only a manager, IT or an admin may keep an answer."))
    with _locked(job):
        if earlier := job.report.get("answered"):
            return _same_again(job, earlier, values, keep)
        if keep:  # two jobs of one supplier must not each make a format
            Organization.objects.select_for_update(no_key=True).get(pk=job.organization_id)
        chosen = _chosen(job, values)
        _check_nothing_is_lost(job, corrections_given_up)
        request: Any = job.request.again()
        answers, kept_in = list(request.answers), {}
        # An answer for the whole file may bring in the sheet that another is about.
        for question, value in sorted(chosen, key=lambda pair: bool(pair[0]["part"])):
            answers = [each for each in answers if (each.option, each.part) != (question["option"], question["part"])]
            if keep and not (place := place_for(job, question, value)).obstacle(value):
                with changes_by(user, Message("way.answered")):
                    kept_in[question["id"]] = place.keep(value)
                request = place.used_by(request)
            else:
                answers.append(given(question, value))
        request = request.model_copy(update={"answers": answers})
        successor = submit(request, job.uploads, job.organization, user, channel, retry_of=job)
        answered = {"job": successor.pk, "by": str(user), "answers": dict(values), "keep": keep, "kept_in": kept_in}
        _note(job, answered=answered)
        stop_waiting(job, user)
    return successor


def check_none_is_open(job: Job) -> None:
    if job.status == Status.REVIEW and (questions := open_questions(job)):
        text = _("This job has an open question: {question} Answer it, or say that you accept the job unanswered.")
        raise ValidationError(text.format(question=questions[0]["message"]))


def accept_unanswered(job: Job, user: Any) -> None:
    """Does without the rows that are in doubt."""
    with _locked(job):
        if open_questions(job):
            _note(job, left_unanswered=True)
        actions.accept(job, user)


@contextmanager
def _locked(job: Job) -> Iterator[None]:
    with transaction.atomic(), job.request.locked():
        job.refresh_from_db(from_queryset=Job.objects.select_for_update())
        job.refresh_from_db(fields=Job.BULKY)
        yield


def _note(job: Job, **findings: Any) -> None:
    job.report |= findings
    Job.objects.filter(pk=job.pk).update(report=job.report)


def _same_again(job: Job, earlier: dict[str, Any], values: Mapping[str, Any], keep: bool) -> Job:
    successor = job.retries.filter(pk=earlier["job"]).first()
    if successor is None or earlier["answers"] != values or (keep and not earlier["keep"]):
        text = _("{by} has already answered, which started job {job}. Your answers were neither used nor kept.")
        raise ValidationError(text.format(**earlier))
    return successor


def _chosen(job: Job, values: Mapping[str, Any]) -> list[tuple[Question, Any]]:
    questions = {question["id"]: question for question in open_questions(job)}
    if not questions:
        raise ValidationError(_("This job has no open question."))
    if not values:
        raise ValidationError(_("Choose an answer first."))
    for name, value in values.items():
        if name not in questions:
            raise ValidationError(_("This job has no question {name}.").format(name=quote(name)))
        offered = [each["value"] for each in questions[name]["answers"]]
        if not any(type(each) is type(value) and each == value for each in offered):  # to Python, 0 equals False
            raise ValidationError(_("That is not one of the answers to {name}.").format(name=quote(name)))
    return [(questions[name], value) for name, value in values.items()]


def _check_nothing_is_lost(job: Job, corrections_given_up: int) -> None:
    """Corrections cannot come along: an answer may change which rows there are, and what their values mean."""
    if (count := job.corrections.standing().count()) > corrections_given_up:
        text = ngettext(
            "This job has {count} correction, and the new job would start without it. Confirm that, then answer.",
            "This job has {count} corrections, and the new job would start without them. Confirm that, then answer.",
            count,
        )
        raise ValidationError(text.format(count=count))
    if newest := job.request.later_deliveries(job).only("name").first():
        text = _(
            "“{name}” has had a later delivery, job {job}, whose values this file would overwrite. "
            "If you mean to import it all the same, run it again and answer there."
        )
        raise ValidationError(text.format(name=job.target_name, job=newest.pk))


def stop_waiting(job: Job, user: Any) -> None:
    """Another job has taken this one's place."""
    for follow_up in job.follow_ups.filter(status__in=UNFINISHED):  # a replay would put its result in the job
        transition(follow_up, Status.CANCELLED, **actions.closed_by(user))
    if job.is_held or job.is_scheduled:
        actions.cancel(job, user)
    elif job.changes_waiting:  # it ends when the new job has taken them over, which may fail
        Job.objects.filter(pk=job.pk).update(**actions.closed_by(user))
    elif job.status == Status.REVIEW:
        transition(job, Status.CANCELLED, **actions.closed_by(user))
