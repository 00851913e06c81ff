"""The pages of the set-up: the file, its format in the wizard, and its columns."""

from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.configuration.history.recording import changes_by
from imports.jobs.intake import submit
from imports.jobs.models import Job, Status
from imports.projects.layouts.views import posted, proposal_or_404
from imports.projects.wizard.forms import PreviewedForm
from imports.projects.wizard.proposals import Proposal, previewed_format
from imports.projects.wizard.views import wizard_context
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier
from imports.suppliers.onboarding.finishing import finish, first_delivery
from imports.suppliers.onboarding.mapping_form import MappingForm
from imports.suppliers.onboarding.proposals import MappingProposal, Setup
from imports.suppliers.onboarding.start_forms import FurtherFileForm, NewSupplierForm
from transformations.messages.message import Message


def _new_supplier(admin: ScopedAdmin, request: HttpRequest) -> HttpResponse:
    if not admin.has_add_permission(request):
        raise PermissionDenied
    form = NewSupplierForm(*posted(request), user=request.user, initial={"project": request.GET.get("project")})
    if start := form.submit():
        return redirect("admin:suppliers_supplier_set_up_format", start.pk)
    return _page(admin, request, "file", Setup(), form=form)


@SupplierAdmin.page("add-file/", "add_file", Ability.CONFIGURE)
def _further_file(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    form = FurtherFileForm(*posted(request), user=request.user, supplier=supplier)
    if start := form.submit():
        return redirect("admin:suppliers_supplier_set_up_format", start.pk)
    return _page(admin, request, "file", Setup(name=supplier.name, supplier=supplier.pk), form=form)


def _format(admin: ScopedAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    start = proposal_or_404(request, Proposal.kind, pk)
    if start.request_as(Proposal).supplier_setup is None:
        raise Http404
    if delivery := first_delivery(start):
        return _finished(admin, request, delivery)
    form = PreviewedForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            chosen = MappingProposal(format=previewed_format(start, form.cleaned_data["proposal"]))
            job = submit(chosen, start.uploads, start.organization, request.user, subject=start)
            return redirect("admin:suppliers_supplier_set_up_columns", job.pk)
        except ValidationError as error:
            form.add_error(None, error.messages)
    return _page(admin, request, "format", Setup.of(start), form=form, **wizard_context(request, start))


def _columns(admin: ScopedAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    job = proposal_or_404(request, MappingProposal.kind, pk)
    assert job.subject
    if delivery := first_delivery(job.subject):
        return _finished(admin, request, delivery)
    setup, form = Setup.of(job.subject), None
    if job.status == Status.DONE:
        form = MappingForm(
            *posted(request), proposal=job.report["mapping"], key=job.report["key"], is_update=setup.is_update
        )
        if form.is_valid():
            try:
                with changes_by(request.user, Message("way.set_up")):
                    return redirect(finish(job, form.fillings, request.user))
            except ValidationError as error:
                form.add_error(None, error.messages)
    return _page(admin, request, "columns", setup, form=form, job=job, is_nav_sidebar_enabled=False)


def _finished(admin: ScopedAdmin, request: HttpRequest, delivery: Job) -> HttpResponse:
    admin.message_user(request, _("This file has already been set up. Change it in the supplier's settings."))
    return redirect(delivery)


def _page(admin: ScopedAdmin, request: HttpRequest, step: str, setup: Setup, **context: Any) -> HttpResponse:
    title = _("Add a kind of file to {name}") if setup.supplier else _("Set up {name}")
    title = title.format(name=setup.name) if setup.name else _("Set up a new supplier")
    context = admin.page_context(request, title, setup=setup, step=step, **context)
    return TemplateResponse(request, f"admin/suppliers/set_up/{step}.html", context)


def _routes(admin: ScopedAdmin) -> list[URLPattern]:
    views: dict[str, tuple[str, Any]] = {
        "set_up": ("set-up/", _new_supplier),
        "set_up_format": ("set-up/<int:pk>/format/", _format),
        "set_up_columns": ("set-up/<int:pk>/columns/", _columns),
    }
    return [
        path(route, admin.admin_site.admin_view(partial(view, admin)), name=f"suppliers_supplier_{name}")
        for name, (route, view) in views.items()
    ]


SupplierAdmin.routes.append(_routes)
