"""The review page, and the requests that its script and the job's page make."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.jobs.models import Job, Status
from imports.review import asking, correcting
from imports.review import forms as posted
from imports.review.explanations import Explanation, explained_cell
from imports.review.fix_previews import FixPreview
from imports.review.grid import grid
from imports.review.models import Correction
from imports.review.rejected import key_of
from imports.review.replays import Replay


@dataclass(frozen=True)
class Action:
    form: type[forms.Form]
    function: Callable[..., Job | Correction | None]
    ability: Ability = Ability.WORK


ACTIONS = {
    "fix": Action(posted.FixForm, correcting.fix),
    "drop_row": Action(posted.DropRowForm, correcting.drop_row),
    "drop_cause": Action(posted.DropCauseForm, correcting.drop_cause),
    "undo": Action(posted.UndoForm, correcting.undo),
    "apply": Action(forms.Form, asking.apply_corrections),
    "preview_fix": Action(posted.PreviewForm, asking.preview_fix),
    "explain": Action(posted.ExplainForm, asking.explain, Ability.READ),
}


def review_urls(admin: ScopedAdmin) -> list[URLPattern]:
    def route(pattern: str, name: str, view: Callable[..., HttpResponse]) -> URLPattern:
        return path(f"<int:pk>/review/{pattern}", admin.admin_site.admin_view(view), name=f"jobs_job_{name}")

    return [
        route("", "review", partial(_page, admin)),
        route("answer/<int:follow_up_id>/", "answer", partial(_answer, admin)),
        *(route(f"{name}/", name, require_POST(partial(_act, admin, action))) for name, action in ACTIONS.items()),
    ]


def review_state(job: Job) -> dict[str, Any] | None:
    """For the review page and the job's page alike."""
    if not _has_review(job):
        return None
    return {
        "result": key_of(job.results_folder),
        "is_open": correcting.is_open(job),
        "corrections": job.corrections.standing().count(),
        "waiting": job.corrections.waiting().count(),
        "replay": _replay_of(job),  # last, so that all the above is no newer
    }


def _replay_of(job: Job) -> Job | None:
    """One that ended while the page was made still counts as running, so that the page fetches the new result."""
    replay = job.follow_ups.filter(kind=Replay.kind).first()
    if replay and not Job.objects.filter(pk=job.pk, results_folder=job.results_folder).exists():
        replay.status = Status.RUNNING
    return replay


def _has_review(job: Job) -> bool:
    return job.rows_output is not None and not job.request.is_short_lived


def _job(admin: ScopedAdmin, request: HttpRequest, pk: int, ability: Ability = Ability.READ) -> Job:
    job: Job = admin.get_or_404(request, pk, ability)
    job.refresh_from_db(fields=[field.attname for field in Job._meta.concrete_fields])  # all of one result
    if not _has_review(job):
        raise Http404("This job has no result to review.")
    return job


def _page(admin: ScopedAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    job = _job(admin, request, pk)
    context = admin.page_context(
        request,
        _("Review of {name}").format(name=job.name),
        job=job,
        review=review_state(job),
        may_correct=correcting.is_open(job) and admin.allows(request, Ability.WORK, job),
        may_configure=admin.allows(request, Ability.CONFIGURE, job),
        **grid(job, request.GET),
    )
    return TemplateResponse(request, "admin/review/review.html", context)


def _act(admin: ScopedAdmin, action: Action, request: HttpRequest, pk: int) -> JsonResponse:
    """A refusal is an ordinary answer that the page shows; only a malformed request is an HTTP error."""
    job, form = _job(admin, request, pk, action.ability), action.form(request.POST)
    if not form.is_valid():
        problems = [f"{name.capitalize()}: {errors[0]}" for name, errors in form.errors.items()]
        return JsonResponse({"error": " ".join(problems)}, status=400)
    try:
        made = action.function(job, request.user, **form.cleaned_data)
    except correcting.Conflict as conflict:
        return JsonResponse({"error": str(conflict), "seen": conflict.seen})
    except ValidationError as error:
        return JsonResponse({"error": " ".join(error.messages)})
    if isinstance(made, Job):
        progress = reverse("admin:jobs_job_progress", args=[made.pk])
        answer = reverse("admin:jobs_job_answer", args=[job.pk, made.pk])
        return JsonResponse({"id": made.pk, "progress": progress, "answer": answer})
    return JsonResponse({"message": _done(made) if made else _("Undone.")})


def _done(correction: Correction) -> str:
    count = correction.row_count
    if correction.is_drop:
        return ngettext("Dropped {count} row.", "Dropped {count} rows.", count).format(count=intcomma(count))
    fixed = ngettext("Fixed {count} row.", "Fixed {count} rows.", count).format(count=intcomma(count))
    remembers = (
        _("The list remembers the fix.") if correction.job.master_list_id else _("The project remembers the fix.")
    )
    return " ".join([fixed, remembers]) if correction.is_remembered else fixed


def _answer(admin: ScopedAdmin, request: HttpRequest, pk: int, follow_up_id: int) -> JsonResponse:
    """What a worker found for a preview or an explanation."""
    job = _job(admin, request, pk)
    follow_up = get_object_or_404(job.follow_ups, pk=follow_up_id, kind__in=[FixPreview.kind, Explanation.kind])
    if follow_up.status != Status.DONE:
        return JsonResponse({"error": follow_up.error or _("There is no answer yet.")})
    if follow_up.kind == FixPreview.kind:
        report = follow_up.report
        html = render_to_string("admin/review/preview.html", {**report, "pairs": list(report["values"].items())})
        return JsonResponse({"html": html, **{name: report.get(name) for name in ("remembered", "cannot_remember")}})
    position = request.GET.get("column", "")
    if position not in (str(number) for number, cell in enumerate(follow_up.report["cells"]) if cell):
        raise Http404("The output has no such column.")
    context = {"job": job, "cell": explained_cell(follow_up, int(position))}
    return JsonResponse({"html": render_to_string("admin/review/explanation.html", context)})
