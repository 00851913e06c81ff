"""The questions on a job's page, and the form that answers them."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.jobs.models import Job
from imports.review.questions import answering
from imports.review.questions.keeping import Question
from imports.review.questions.places import place_for
from imports.review.rejected import key_of


def question_urls(admin: ScopedAdmin) -> list[URLPattern]:
    view = admin.admin_site.admin_view(require_POST(partial(_answer, admin)))
    return [path("<int:pk>/answers/", view, name="jobs_job_answers")]


def questions_on_page(job: Job) -> dict[str, Any]:
    if answered := job.report.get("answered"):
        values, kept_in = answered["answers"], answered["kept_in"]
        chosen = [
            (question["message"], each["label"], kept_in.get(question["id"]))
            for question in job.report["questions"]
            for each in question["answers"]
            if question["id"] in values and each["value"] == values[question["id"]]
        ]
        return {"answered": answered | {"chosen": chosen}}
    if not (questions := answering.open_questions(job)):
        return {}
    shown = [_with_its_place(job, question) for question in questions]
    places = list(dict.fromkeys(each["place"] for each in shown if "place" in each))
    is_only_doubt = job.error_code in ("all_rows_in_doubt", *(question["code"] for question in questions))
    return {"questions": shown, "asked": _key(job), "keeping_places": places, "has_other_error": not is_only_doubt}


def _with_its_place(job: Job, question: Question) -> Question:
    place = place_for(job, question)
    if obstacle := place.obstacle(question["answers"][0]["value"]):
        return question | {"note": _("This answer holds for this run only. {reason}").format(reason=obstacle)}
    return question | {"place": place.name}


def _key(job: Job) -> str:
    """The form goes by positions, and applied corrections can change the questions."""
    questions = job.report.get("questions", [])
    return key_of([(question["id"], [each["value"] for each in question["answers"]]) for question in questions])


def _values(job: Job, posted: QueryDict) -> dict[str, Any]:
    if posted.get("asked") != _key(job):
        raise ValidationError(_("The questions have changed since you opened this page. Look at them again."))
    return {
        question["id"]: each["value"]
        for number, question in enumerate(job.report.get("questions", []))
        for position, each in enumerate(question["answers"])
        if posted.get(f"answer-{number}") == str(position)
    }


def _answer(admin: ScopedAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    job, count = admin.get_or_404(request, pk, Ability.WORK), request.POST.get("corrections", "")[:9]
    try:
        successor = answering.answer(
            job,
            request.user,
            _values(job, request.POST),
            keep="keep" in request.POST,
            corrections_given_up=int(count) if count.isdecimal() else 0,
        )
    except ValidationError as error:
        admin.message_user(request, " ".join(error.messages), messages.ERROR)
        return redirect(job)
    for place in dict.fromkeys(job.report["answered"]["kept_in"].values()):
        admin.message_user(request, _("The answer is kept in {place}.").format(place=place), messages.SUCCESS)
    return redirect(successor)
