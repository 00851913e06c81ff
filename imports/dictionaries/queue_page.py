"""The page on which people choose options for unknown values."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.accounts.access import Ability, may, scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.dictionaries import choosing
from imports.dictionaries.mending import run_again
from imports.dictionaries.pickers import Pickers
from imports.dictionaries.queue import Entry, Queue, add_examples, waiting
from imports.dictionaries.subjects import named_in
from imports.jobs.models import UNFINISHED, Job, Status
from imports.masterdata.choices import ALL
from imports.projects.models import Project
from imports.suppliers.models import Supplier
from transformations.names import fold

VALUES_A_PAGE = 50
SUBJECTS: dict[str, Any] = {"job": Job, "supplier": Supplier, "project": Project}


def page(request: HttpRequest, admin: ScopedAdmin) -> HttpResponse:
    named = {name: row for name, model in SUBJECTS.items() if (row := named_in(request, name, model))}
    jobs = _jobs(request, named)
    if request.method == "POST":
        if not admin.allows(request, Ability.CONFIGURE, next(iter(named.values()), None)):
            raise PermissionDenied
        return _save(request, scoped(jobs, request.user, Ability.CONFIGURE), named.get("job"))
    queue, search = Queue(_open(jobs, named.get("job"))), request.GET.get("q", "").strip()[:200]
    entries = [entry for entry in queue.entries if fold(search) in fold(entry.value)]
    shown = Paginator(entries, VALUES_A_PAGE).get_page(request.GET.get("page"))
    add_examples(list(shown))
    pickers = Pickers(request.user)
    context = admin.page_context(
        request,
        _("Unknown values"),
        subject=next(iter(named.values()), None),
        named={name: row.pk for name, row in named.items()},
        search=search,
        page=shown,
        rows=[
            (entry, pickers.number(entry.options), entry.options.labels.get(entry.suggestion or "", ""))
            for entry in shown
        ],
        pickers=pickers.as_json(),
        problems=[problem.translated(_) for problem in queue.problems],
        mendable=[job for job in queue.mendable.values() if _may_mend(request, job)],
        job=jobs.filter(status__in=UNFINISHED, retry_of__has_unknown_values=True).defer(*Job.BULKY).first(),
        may_configure=admin.allows(request, Ability.CONFIGURE),
    )
    return TemplateResponse(request, "admin/dictionaries/queue.html", context)


def _jobs(request: HttpRequest, named: dict[str, Any]) -> QuerySet[Job]:
    narrowed = {"job": "pk", "supplier": "supplier", "project": "project"}
    jobs = scoped(Job.objects.all(), request.user)
    return jobs.filter(**{narrowed[name]: row.pk for name, row in named.items()})


def _open(jobs: QuerySet[Job], named: Job | None) -> QuerySet[Job]:
    """A dry run waits for nobody, but its values can be decided too."""
    is_trial = named and named.request.is_short_lived
    return jobs.filter(status=Status.DONE, has_unknown_values=True) if is_trial else waiting(jobs)


def _may_mend(request: HttpRequest, job: Job) -> bool:
    return job.status == Status.REVIEW and may(request.user, Ability.CONFIGURE, job.organization_id)


def _save(request: HttpRequest, jobs: QuerySet[Job], named: Job | None) -> HttpResponse:
    picks = {
        name.removeprefix("pick-"): pick
        for name in request.POST
        if name.startswith("pick-") and (pick := choosing.Pick.posted(request.POST.get(name, "")))
    }
    organizations = set(_open(jobs, named).values_list("organization", flat=True))
    with choosing.locked(organizations):
        entries = [entry for entry in Queue(_open(jobs, named)).entries if entry.key in picks]
        if saved := sum(_choose(request, entry, picks[entry.key]) for entry in entries):
            messages.success(request, ngettext("Saved {n} choice.", "Saved {n} choices.", saved).format(n=saved))
    if gone := len(picks) - len(entries):
        text = ngettext(
            "{n} value was no longer waiting, so your choice was not saved. A colleague may have been first.",
            "{n} values were no longer waiting, so your choices were not saved. A colleague may have been first.",
            gone,
        )
        messages.warning(request, text.format(n=gone))
    elif not picks and "again" not in request.POST:
        messages.info(request, _("Choose an option for a value first."))
    successors = {}
    if saved or "again" in request.POST:
        successors = mend(request, waiting(Job.objects.filter(organization__in=organizations) if saved else jobs))
    if named and (successor := successors.get(named.pk) or named.retries.first()):
        return redirect(successor)
    return redirect(request.get_full_path())


def _choose(request: HttpRequest, entry: Entry, pick: choosing.Pick) -> bool:
    senders = [ALL] if f"all-{entry.key}" in request.POST or entry.is_for_all else entry.senders
    try:
        choosing.choose(entry.options, entry.value, pick, senders, request.user)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return False
    return True


def mend(request: HttpRequest, jobs: Sequence[Job] | QuerySet[Job]) -> dict[int, Job]:
    """Runs again those with a value that is known by now, and says what became of them."""
    mended = run_again(Queue(jobs).mendable.values(), request.user)
    if count := len(mended.successors):
        messages.success(request, ngettext("{n} job runs again.", "{n} jobs run again.", count).format(n=count))
    for job, reason in mended.left[:5]:
        text = _('<a href="{address}">Job {job}</a> was not run again. {reason}')
        messages.warning(request, format_html(text, address=job.get_absolute_url(), job=job.pk, reason=reason))
    return mended.successors
