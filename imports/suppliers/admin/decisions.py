"""The page of a job's held changes. A decision names the values that its page showed, and applies to no others."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.jobs.admin import JobAdmin
from imports.jobs.models import Job, Publication
from imports.masterdata.admin.tables import paged
from imports.suppliers import decisions
from imports.suppliers.admin.chart import bar_label, chart
from imports.suppliers.admin.held_filter import HeldFilter
from imports.suppliers.approving import being_published
from imports.suppliers.waiting import waiting_changes
from transformations.catalogue import deciding
from transformations.catalogue.naming import stored_titles
from transformations.catalogue.spread import OTHER
from transformations.catalogue.waiting import Filter, HeldChanges
from transformations.table.arrays import Mask

LOGGED = 20
VERDICTS = {
    "approve": (decisions.approve, ngettext_lazy("Approved %(n)s change.", "Approved %(n)s changes.", "count")),
    "decline": (decisions.decline, ngettext_lazy("Declined %(n)s change.", "Declined %(n)s changes.", "count")),
    "reconsider": (
        decisions.reconsider,
        ngettext_lazy("%(n)s change waits again.", "%(n)s changes wait again.", "count"),
    ),
}


def page(request: HttpRequest, admin: ScopedAdmin, pk: int) -> HttpResponse:
    job, form = _job(admin, request, pk, Ability.READ), HeldFilter(request.GET)
    held, wanted = _held(job, form.is_declined), form.wanted()
    found = held.matching(wanted)
    rows, position = paged(request, lambda offset, limit: held.page(found, offset, limit), lambda _: int(found.sum()))
    form.offer_fields(held.field_counts())
    bar, is_filtered = wanted.bar if wanted else None, wanted != Filter()
    is_published = job.publication == Publication.PUBLISHED

    def with_bar(chosen: int) -> str:
        kept = {name: value for name, value in request.GET.items() if name not in ("bar", "page")}
        return "?" + urlencode(kept if chosen == bar else kept | {"bar": chosen})

    other_side = len(deciding.decisions_in(_undecided(job, not form.is_declined)))
    context = admin.page_context(
        request,
        _("Held changes"),
        job=job,
        form=form,
        rows=rows,
        page=position,
        total=len(held),
        waiting=other_side if form.is_declined else len(held),
        declined=len(held) if form.is_declined else other_side,
        is_declined=form.is_declined,
        is_filtered=is_filtered,
        is_published=is_published,
        may_decide=is_published and admin.allows(request, Ability.CONFIGURE, job),
        fingerprint=held.fingerprint(found),
        span=held.span(found),
        unmeasured=held.bar_counts(found)[OTHER],
        chart=chart(None, held.bar_counts(held.matching(wanted and replace(wanted, bar=None))), with_bar, bar),
        bar_label="" if bar is None else bar_label(bar),
        general=None if is_filtered or form.is_declined else _general(held),
        log=job.decisions.select_related("created_by").defer("packed").order_by("-pk")[:LOGGED],
    )
    return TemplateResponse(request, "admin/suppliers/guards/held.html", context)


@require_POST
def decide(request: HttpRequest, admin: ScopedAdmin, pk: int) -> HttpResponse:
    """The button's name is the verdict. Its value is "found", "ticked", or one article's token."""
    job, form = _job(admin, request, pk, Ability.CONFIGURE), HeldFilter(request.GET)
    if (verdict := next((name for name in VERDICTS if name in request.POST), None)) is None:
        raise BadRequest("The form names no decision.")
    act, done = VERDICTS[verdict]
    held = _held(job, verdict == "reconsider")
    try:
        chosen, named = _chosen(request, held, form, request.POST[verdict])
        count = act(job, request.user, held.decisions_of(chosen))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        chosen = held.matching(None)
    else:
        messages.success(request, done % {"count": count, "n": intcomma(count)})
        if count < named:
            messages.warning(request, _("The others had been decided meanwhile, or their values have changed."))
    is_any_left = (held.matching(form.wanted()) & ~chosen).any()
    stays = is_any_left and "then" not in request.POST
    query = request.GET.urlencode() if stays else "declined=on" if form.is_declined and not chosen.all() else ""
    return redirect(reverse("admin:jobs_job_held_changes", args=[pk]) + (f"?{query}" if query else ""))


def _chosen(request: HttpRequest, held: HeldChanges, form: HeldFilter, which: str) -> tuple[Mask, int]:
    """With the number of articles that the person meant."""
    if which == "found":
        chosen = held.matching(form.wanted())
        if held.fingerprint(chosen) != request.POST.get("seen"):
            raise ValidationError(
                _("Nothing was decided, because these changes are no longer the ones that you saw. Look at them again.")
            )
        return chosen, int(chosen.sum())
    if not (tokens := request.POST.getlist("ticked") if which == "ticked" else [which]):
        raise ValidationError(_("Tick some articles first."))
    return held.named_by(tokens), len(set(tokens))


def _job(admin: ScopedAdmin, request: HttpRequest, pk: int, ability: Ability) -> Job:
    job: Job = admin.get_or_404(request, pk, ability)
    if not job.supplier_id or not job.results_folder:
        raise Http404("This job has no changes of a supplier's articles.")
    return job


def _undecided(job: Job, declined: bool) -> Any:
    """Those that are approved, and on their way to being live, wait for nobody."""
    changes = waiting_changes(job, declined)
    return changes if job.is_finished else deciding.named(changes, being_published(job), False)


def _held(job: Job, declined: bool) -> HeldChanges:
    trips = _undecided(job, declined)
    if not len(trips) or not job.supplier or (live := job.supplier.live) is None:
        return HeldChanges(trips)
    with live.open("version") as file:
        return HeldChanges(trips, stored_titles(file, live.key, trips.columns["key"].text))


def _general(held: HeldChanges) -> dict[str, Any] | None:
    if (alike := held.general_change()) is None:
        return None
    found = held.matching(alike)
    return {
        "query": urlencode({"lowest": alike.lowest, "highest": alike.highest}),
        "fingerprint": held.fingerprint(found),
        "span": held.span(found),
        "count": int(found.sum()),
        "others": int((~found).sum()),
    }


def _routes(admin: ScopedAdmin) -> list[URLPattern]:
    view = admin.admin_site.admin_view
    return [
        path("<int:pk>/held/", view(page), {"admin": admin}, "jobs_job_held_changes"),
        path("<int:pk>/held/decide/", view(decide), {"admin": admin}, "jobs_job_decide"),
    ]


JobAdmin.routes.append(_routes)
