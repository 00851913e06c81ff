"""The page on which managers preview and run recomputations, for one supplier or for many."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Max, QuerySet, prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.accounts.access import Ability, Visitor, scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.configuration.steps import steps_of
from imports.jobs.models import UNFINISHED, Job, Status
from imports.masterdata.models import MasterDataList
from imports.masterdata.references import lists_read_by
from imports.projects.models import Project
from imports.suppliers import runs
from imports.suppliers.admin.attention import tasks_of
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.freshness import Remedy, out_of_date, recipes_now
from imports.suppliers.models import Supplier
from imports.suppliers.recomputing import Recomputation, RecomputationPreview, recompute
from imports.suppliers.versions import SupplierVersion

SUBJECTS: dict[str, Any] = {"supplier": Supplier, "project": Project, "list": MasterDataList}


def outdated(user: Visitor, subject: Any = None) -> list[tuple[Supplier, Remedy]]:
    """Of all that the user may configure, or of a supplier, a project's suppliers, or those that read a list."""
    rows: QuerySet[Supplier] = scoped(Supplier.objects.filter(live__records__gt=0), user, Ability.CONFIGURE)
    if subject is not None:
        narrowed = {Supplier: {"pk": subject.pk}, Project: {"project": subject.pk}}
        rows = rows.filter(organization=subject.organization_id, **narrowed.get(type(subject), {}))
    suppliers = list(rows.select_related("live").defer("live__partitions"))
    if isinstance(subject, MasterDataList):
        prefetch_related_objects(suppliers, "steps", "project__steps")
        suppliers = [it for it in suppliers if subject.name in lists_read_by(steps_of(it) + steps_of(it.project))]
    remedies = out_of_date(suppliers) if suppliers else {}
    return [(supplier, remedies[supplier.pk]) for supplier in suppliers if supplier.pk in remedies]


def current_previews(suppliers: Sequence[Supplier], job: Job | None = None) -> dict[int, Job]:
    """By supplier, that preview or the latest, if nothing that it depends on has changed since."""
    previews = Job.objects.filter(supplier__in=suppliers, kind=RecomputationPreview.kind)
    latest = [job] if job else list(Job.objects.filter(pk__in=_latest(previews)))
    bases = dict(SupplierVersion.objects.filter(job__in=latest).values_list("job", "previous"))
    recipes, by_id = recipes_now(suppliers), {supplier.pk: supplier for supplier in suppliers}
    return {
        supplier.pk: preview
        for preview in latest
        if (supplier := by_id[preview.supplier_id or 0]).live_id == bases.get(preview.pk, supplier.live_id)
        and runs.recipe_of(preview) == recipes.get(supplier.pk)
        and preview.plan["articles"]["guards"] == supplier.all_guards
    }


def _latest(jobs: QuerySet[Job]) -> QuerySet:
    return jobs.order_by().values("supplier").annotate(last=Max("pk")).values("last")


def page(request: HttpRequest, admin: ScopedAdmin) -> HttpResponse:
    if not admin.allows(request, Ability.CONFIGURE):
        raise PermissionDenied
    subject = _subject(request)
    found = outdated(request.user, subject)
    if request.method == "POST":
        return _start(request, [supplier for supplier, remedy in found if remedy == Remedy.RECOMPUTE])
    suppliers = [supplier for supplier, _remedy in found]
    previews, tasks = current_previews(suppliers), tasks_of(suppliers)
    jobs = Job.objects.filter(supplier__in=suppliers, kind__in=[Recomputation.kind, RecomputationPreview.kind])
    failed = Job.objects.filter(pk__in=_latest(jobs), status=Status.FAILED).defer(*Job.BULKY)
    failures = {job.supplier_id: job for job in failed}
    context = admin.page_context(
        request,
        _("Articles that are out of date"),
        subject=subject,
        rows=[
            (it, remedy == Remedy.RECOMPUTE, previews.get(it.pk), failures.get(it.pk), tasks.get(it.pk, []))
            for it, remedy in found
        ],
        count=sum(remedy == Remedy.RECOMPUTE for _supplier, remedy in found),
        job=jobs.filter(status__in=UNFINISHED).defer(*Job.BULKY).first(),
    )
    return TemplateResponse(request, "admin/suppliers/guards/recompute.html", context)


def _subject(request: HttpRequest) -> Any:
    for name, model in SUBJECTS.items():
        if name in request.GET:
            try:
                pk = forms.IntegerField(min_value=1, max_value=10**18).clean(request.GET[name])
            except ValidationError:
                raise Http404 from None
            return get_object_or_404(scoped(model.objects.all(), request.user, Ability.CONFIGURE), pk=pk)
    return None


def _start(request: HttpRequest, suppliers: list[Supplier]) -> HttpResponse:
    """The button's name says whether it is a preview. Its value is "all", or a supplier's id."""
    is_preview = "recompute" not in request.POST
    which = request.POST.get("preview" if is_preview else "recompute")
    chosen, jobs = [supplier for supplier in suppliers if which in ("all", str(supplier.pk))], []
    if not chosen:
        messages.info(request, _("There is nothing to recompute."))
    for supplier in chosen:
        try:
            jobs.append(recompute(supplier, request.user, is_preview))
        except ValidationError as error:
            messages.error(request, f"{supplier}: {' '.join(error.messages)}")
    if jobs and which != "all":
        return redirect(jobs[0])
    if jobs and not is_preview:
        words = ngettext("Started to recompute {n} supplier.", "Started to recompute {n} suppliers.", len(jobs))
        messages.success(request, words.format(n=intcomma(len(jobs))))
    return redirect(request.get_full_path())


def _routes(admin: ScopedAdmin) -> list[URLPattern]:
    return [path("recompute/", admin.admin_site.admin_view(page), {"admin": admin}, "suppliers_supplier_recompute")]


SupplierAdmin.routes.append(_routes)
