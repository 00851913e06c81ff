"""The page of a job's proposed categories, and the one request that it adds to those of the review."""

from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.classification import confirming
from imports.classification.proposals import Proposals
from imports.jobs.models import Job, Status
from imports.review import correcting
from imports.review.views import review_state
from transformations.classification.waiting import CODE, Waiting

ROWS_ON_A_PAGE = 50


class Selection(forms.Form):
    """Which rows the page shows."""

    step = forms.IntegerField(required=False)
    filled = forms.BooleanField(required=False)  # those that have their category, in place of those that wait
    group = forms.CharField(required=False, strip=False)
    at = forms.IntegerField(required=False, min_value=0)  # the group's place, for when it is gone
    q = forms.CharField(required=False, max_length=200)


class Confirmation(Selection):
    category = forms.CharField(max_length=500)
    row = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)  # without it, all that are shown
    shown = forms.IntegerField(required=False)
    result = forms.CharField(required=False)


def category_urls(admin: ScopedAdmin) -> list[URLPattern]:
    guarded = admin.admin_site.admin_view
    return [
        path("<int:pk>/categories/", guarded(partial(_page, admin)), name="jobs_job_categories"),
        path("<int:pk>/categories/confirm/", guarded(require_POST(partial(_confirm, admin))), name="jobs_job_confirm"),
    ]


def on_jobs_page(job: Job) -> dict[str, Any]:
    if not (steps := Proposals.of(job)):
        return {}
    waiting = sum(cause["count"] for cause in job.report.get("causes", []) if cause["code"] == CODE)
    state = {"waiting": waiting, "is_all": job.status == Status.REVIEW and 0 < waiting == job.rows_rejected}
    return {"categories": state if waiting or any(each.has_filled for each in steps) else None}


def _steps(admin: ScopedAdmin, request: HttpRequest, pk: int, ability: Ability) -> list[Proposals]:
    job: Job = admin.get_or_404(request, pk, ability)
    job.refresh_from_db(fields=[field.attname for field in Job._meta.concrete_fields])  # all of one result
    if not (steps := Proposals.of(job)):
        raise Http404("This job proposes no categories.")
    return steps


def _chosen(steps: list[Proposals], asked: dict[str, Any]) -> tuple[Proposals, Waiting]:
    named = [each for each in steps if each.position == asked.get("step")]
    proposals = named[0] if named else next((each for each in steps if len(each.waiting)), steps[0])
    rows = proposals.filled if asked.get("filled") else proposals.waiting
    return proposals, rows.containing(asked.get("q", "").split())


def _page(admin: ScopedAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    steps, form = _steps(admin, request, pk, Ability.READ), Selection(request.GET)
    form.full_clean()  # what is wrong in an address is left out
    proposals, rows = _chosen(steps, asked := form.cleaned_data)
    job, decisions, labels = proposals.job, proposals.decisions(), proposals.labels
    undecided = rows.without(each.rows for each in decisions)
    groups = undecided.groups(in_order_of=rows)
    names = [group.category for group in groups]
    is_named = "group" in request.GET and asked.get("group") in names
    at = names.index(asked["group"]) if is_named else min(asked.get("at") or 0, len(names) - 1)
    shown = undecided.proposed(names[at]) if names else undecided
    page = Paginator(range(len(shown)), ROWS_ON_A_PAGE).get_page(
        request.GET.get("page") if is_named or "group" not in request.GET else 1
    )
    listed = shown.page((page.number - 1) * ROWS_ON_A_PAGE, ROWS_ON_A_PAGE)
    context = admin.page_context(
        request,
        _("Categories for {name}").format(name=job.name),
        job=job,
        review=review_state(job),
        may_correct=correcting.is_open(job) and admin.allows(request, Ability.WORK, job),
        steps=steps,
        proposals=proposals,
        asked=asked,
        left=len(proposals.waiting.ids.without(each.rows for each in decisions)),
        own_last=next((each for each in reversed(decisions) if each.created_by == request.user and each.value), None),
        groups=[(group, labels.get(group.category, group.category)) for group in groups],
        at=at,
        kept_in_address=urlencode(
            {"step": proposals.position} | {n: asked[n] for n in ("filled", "q") if asked.get(n)}
        ),
        group=groups[at] if groups else None,
        label=labels.get(names[at], names[at]) if groups else "",
        page=page,
        rows=[(row, [(each, labels.get(each, each)) for each in row.categories]) for row in listed],
        choices=list(labels.items()),
    )
    return TemplateResponse(request, "admin/classification/page.html", context)


def _confirm(admin: ScopedAdmin, request: HttpRequest, pk: int) -> JsonResponse:
    """A refusal is an ordinary answer that the page shows."""
    steps, form = _steps(admin, request, pk, Ability.WORK), Confirmation(request.POST)
    if not form.is_valid():
        return JsonResponse({"error": _("Type or choose a category of up to 500 characters.")}, status=400)
    proposals, rows = _chosen(steps, asked := form.cleaned_data)
    try:
        if asked["row"] is not None:
            done = confirming.confirm_row(proposals, rows, request.user, asked["row"], asked["category"])
        else:
            group, seen = rows.proposed(asked["group"]), (asked["shown"] or 0, asked["result"])
            done = confirming.confirm_rows(proposals, group, request.user, asked["category"], *seen)
        confirming.apply_when_all_are_decided(proposals, request.user)
    except ValidationError as error:
        return JsonResponse({"error": " ".join(error.messages)})
    return JsonResponse({"message": done})
