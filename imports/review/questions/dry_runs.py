"""Answers a dry run's questions. An answer goes into the page's editors where it can, and else holds for that file."""

import json
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, JsonResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.configuration.history.recording import changes_by
from imports.jobs.models import Job
from imports.masterdata.dry_runs import ListDryRun
from imports.projects.admin.suggestions import changed_steps
from imports.projects.dry_runs import ProjectDryRun
from imports.review.questions.keeping import Question, given
from imports.review.questions.places import place_for
from transformations import ConfigError, Refusal
from transformations.messages.message import Message
from transformations.options.keeping import with_answer, with_field_answer

Json = dict[str, Any]
Chosen = list[tuple[Question, Any]]


def dry_run_question_urls(admin: ScopedAdmin) -> list[URLPattern]:
    view = admin.admin_site.admin_view(require_POST(partial(_answer, admin)))
    return [path("dry-run/<int:pk>/answers/", view, name="jobs_job_dry_run_answers")]


def _answer(admin: ScopedAdmin, request: HttpRequest, pk: int) -> JsonResponse:
    job = admin.get_or_404(request, pk, Ability.CONFIGURE)
    if not isinstance(job.request, ProjectDryRun | ListDryRun):
        raise Http404
    if request.POST.get("action") == "forget":
        return JsonResponse({"answers": []})
    chosen = [
        (question, answer["value"])
        for number, question in enumerate(job.report.get("questions", []))
        for position, answer in enumerate(question["answers"])
        if request.POST.get(f"answer-{number}") == str(position)
    ]
    if not chosen:
        return JsonResponse({"errors": [_("Choose an answer first.")]})
    chosen.sort(key=lambda pair: bool(pair[0]["part"]))  # one for the whole file may bring in another's sheet
    asked = {(question["option"], question["part"]) for question, _value in chosen}
    earlier = [each for each in job.plan["answers"] if (each["option"], each["part"]) not in asked]
    if isinstance(job.request, ListDryRun):
        reply, left = _in_list(job, chosen)
    else:
        reply, left = _in_steps(job, chosen) if job.request.is_about_steps else _in_format(job, chosen)
    reply["note"] = _("The answer is now set on this page. It is not saved yet.") if len(left) < len(chosen) else ""
    if request.POST.get("action") == "keep" and left:
        try:
            reply, left = reply | _kept(job, request.user, left), []
        except ValidationError as error:
            return JsonResponse({"errors": error.messages})
    return JsonResponse(reply | {"answers": [*earlier, *(given(*pair).model_dump() for pair in left)]})


def _in_format(job: Job, chosen: Chosen) -> tuple[Json, Chosen]:
    params = job.plan["formats"][0]["params"]
    for question, value in _of("format", chosen):
        params = with_answer(params, given(question, value))
    return {"params": json.dumps(params)}, _of("field", chosen)


def _in_steps(job: Job, chosen: Chosen) -> tuple[Json, Chosen]:
    if job.supplier_id:  # the fields are its project's, and so not on the page
        return {}, chosen
    steps = before = job.plan["steps"]
    for question, value in _of("field", chosen):
        steps = with_field_answer(steps, given(question, value))
    return {"changes": changed_steps(before, steps, range(len(before), len(steps)))}, _of("format", chosen)


def _in_list(job: Job, chosen: Chosen) -> tuple[Json, Chosen]:
    config, left = job.plan["list_import"]["config"], []
    for question, value in chosen:
        place = place_for(job, question, value)
        try:
            place.settings()  # refuses what would reach too far
            config = place.answered(config, given(question, value))
        except (ValidationError, Refusal, ConfigError):
            left.append((question, value))
    return {"params": json.dumps(config)}, left


@transaction.atomic
def _kept(job: Job, user: Any, chosen: Chosen) -> Json:
    request: Any = job.request
    for question, value in chosen:
        place = place_for(job, question, value)
        if obstacle := place.obstacle(value):
            raise ValidationError(obstacle)
        with changes_by(user, Message("way.answered")):
            name = place.keep(value)
        request = place.used_by(request)
    return {
        "note": _("The answer is kept in {place}.").format(place=name),
        "read_with": request.input_format,
    }


def _of(scope: str, chosen: Chosen) -> Chosen:
    return [pair for pair in chosen if pair[0]["scope"] == scope]
