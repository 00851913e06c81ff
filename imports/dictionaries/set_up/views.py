"""The two pages of the set-up."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.dictionaries.set_up.forms import RolesForm, StartForm, what_it_holds
from imports.dictionaries.set_up.proposals import ListProposal
from imports.dictionaries.subjects import named_in
from imports.jobs.models import Status
from imports.masterdata.models import MasterDataList
from imports.projects.layouts.views import posted, proposal_or_404

SHOWN_RECORDS = 10


def start(request: HttpRequest, admin: ScopedAdmin) -> HttpResponse:
    replaced = named_in(request, "list", MasterDataList)
    if not admin.allows(request, Ability.CONFIGURE, replaced):
        raise PermissionDenied
    if replaced and not what_it_holds(replaced):
        raise Http404
    initial = {"holds": request.GET.get("holds")}
    form = StartForm(*posted(request), user=request.user, replaced=replaced, initial=initial)
    if job := form.submit():
        return redirect("admin:dictionaries_set_up_columns", job.pk)
    title = _("Replace “{name}”").format(name=replaced) if replaced else _("Set up options or a category tree")
    return TemplateResponse(request, "admin/dictionaries/set_up.html", admin.page_context(request, title, form=form))


def columns(request: HttpRequest, admin: ScopedAdmin, proposal_id: int) -> HttpResponse:
    job = proposal_or_404(request, ListProposal.kind, proposal_id)
    form = RolesForm(*posted(request)[:1], job=job) if job.status == Status.DONE else None
    if form and "save" in request.POST and (imported := form.save(request.user)):
        if not form.asked.replaces:
            tree = _(
                "Created “{name}”. To use it, give a field of your project the type category, and choose this list."
            )
            options = _(
                "Created “{name}”. To use it, give a field of your project the type select, and choose this list."
            )
            text = tree if form.asked.holds == "tree" else options
            admin.message_user(request, text.format(name=form.asked.name), "success")
        return redirect(imported)
    preview = {"columns": form.header, "rows": form.records[:SHOWN_RECORDS]} if form and form.is_valid() else None
    title = _("The columns of {file}").format(file=job.name)
    context = admin.page_context(request, title, job=job, form=form, preview=preview)
    return TemplateResponse(request, "admin/dictionaries/set_up_columns.html", context)
