"""The page that adds a ready-made output format to a project."""

from functools import partial

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _

from imports.accounts.access import scoped
from imports.accounts.models import Organization
from imports.accounts.scoped_admin import ScopedAdmin
from imports.files.admin import OutputFormatAdmin
from imports.projects.models import Project
from imports.projects.shop_forms import FORMS, SYSTEMS, TypedForm


def ready_made_view(admin: ScopedAdmin, request: HttpRequest) -> HttpResponse:
    if not admin.has_add_permission(request):
        raise PermissionDenied
    projects = scoped(Project.objects.all(), request.user, admin.change_ability)
    choice = forms.Form(request.GET if "system" in request.GET else None, label_suffix="")
    choice.fields["project"] = forms.ModelChoiceField(projects, label=_("Project"), initial=request.GET.get("project"))
    choice.fields["system"] = forms.ChoiceField(choices=SYSTEMS, label=_("Format"))
    title, form = _("Add a ready-made output format"), None
    if choice.is_valid():
        project, system = choice.cleaned_data["project"], choice.cleaned_data["system"]
        form = FORMS.get(system, TypedForm)(project, system, request.POST if request.method == "POST" else None)
        title = _("{system} for “{project}”").format(system=SYSTEMS[system], project=project)
        if form.is_valid():
            try:
                _add(admin, request, form)
            except ValidationError as error:
                form.add_error(None, error.messages)
            else:
                return redirect("admin:files_outputformat_changelist")
    context = admin.page_context(request, title, choice=choice, form=form)
    return TemplateResponse(request, "admin/files/outputformat/ready_made.html", context)


@transaction.atomic
def _add(admin: ScopedAdmin, request: HttpRequest, form: TypedForm) -> None:
    project, formats = form.project, form.formats()
    Organization.objects.select_for_update().get(pk=project.organization_id)  # a second click waits for the first
    for new in formats:
        if any(saved.as_json() == new.as_json() for saved in project.output_formats.filter(name=new.name)):
            continue
        new.full_clean()
        new.save()
        project.output_formats.add(new)
        admin.log_addition(request, new, [{"added": {}}])
    for new in formats:
        done = _("Added “{name}”. New jobs of “{project}” offer it as a download.")
        admin.message_user(request, done.format(name=new.name, project=project), "success")


def routes(admin: ScopedAdmin) -> list[URLPattern]:
    view = admin.admin_site.admin_view(partial(ready_made_view, admin))
    return [path("ready-made/", view, name="files_outputformat_ready_made")]


OutputFormatAdmin.routes.append(routes)
