"""Admin pages for input formats, their order and the ready-made ones, and for output formats."""

import sys
from collections.abc import Callable
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from imports.accounts.scoped_admin import ScopedAdmin
from imports.configuration.history.admin import HistoryAdmin
from imports.configuration.history.recording import changes_by, record
from imports.files.forms import InputFormatForm, OutputFormatForm
from imports.files.history import INPUT_FORMATS, OUTPUT_FORMATS
from imports.files.models import InputFormat, OutputFormat
from transformations.messages.message import Message
from transformations.ready_made import ready_made_formats

MOVES = {"first": -sys.maxsize, "up": -1, "down": 1}
WAYS = {"first": Message("way.moved_first"), "up": Message("way.moved_up"), "down": Message("way.moved_down")}


@admin.register(InputFormat)
class InputFormatAdmin(HistoryAdmin):
    documents = INPUT_FORMATS
    form = InputFormatForm
    list_display = ["name", "organization", "file_type"]
    list_filter = ["file_type", "organization"]
    search_fields = ["name"]
    sortable_by = []  # the list always shows the order in which formats are tried

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description=_("Order"))
        def order(input_format: InputFormat) -> str:
            if not self.has_change_permission(request, input_format):
                return ""
            context = {"input_format": input_format, "query": request.GET.urlencode()}
            return render_to_string("admin/files/inputformat/move_buttons.html", context)

        return [*self.list_display, order] if self.has_change_permission(request) else list(self.list_display)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("ready-made/", view(self.ready_made_view), name="files_inputformat_ready_made"),
            path("<int:pk>/move/<slug:to>/", view(require_POST(self.move_view)), name="files_inputformat_move"),
            *super().get_urls(),
        ]

    def move_view(self, request: HttpRequest, pk: int, to: str) -> HttpResponse:
        if to not in MOVES:
            raise Http404
        self.get_or_404(request, pk, self.change_ability).move(MOVES[to])
        with changes_by(request.user, WAYS[to]):
            record(INPUT_FORMATS, pk, even_if_same=True)
        # The fragment keeps the keyboard on the button that was pressed.
        return redirect(f"{reverse('admin:files_inputformat_changelist')}?{request.GET.urlencode()}#move-{to}-{pk}")

    def ready_made_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        offered = ready_made_formats()
        chosen = offered.get(request.POST.get("slug", ""))
        form = forms.Form(request.POST if chosen else None)
        form.fields["organization"] = self.formfield_for_dbfield(self.opts.get_field("organization"), request)
        if chosen and form.is_valid():
            added = InputFormat(organization=form.cleaned_data["organization"], **chosen)
            try:
                added.full_clean()
            except forms.ValidationError as error:
                form.add_error(None, error.messages)
            else:
                added.save()
                self.log_addition(request, added, [{"added": {}}])
                message = _("Added “{name}”. Uploads that fit it are now read with it.")
                self.message_user(request, message.format(name=added), "success")
                return redirect("admin:files_inputformat_changelist")
        context = self.page_context(request, _("Add a ready-made format"), form=form, offered=offered)
        return TemplateResponse(request, "admin/files/inputformat/ready_made.html", context)


@admin.register(OutputFormat)
class OutputFormatAdmin(HistoryAdmin):
    documents = OUTPUT_FORMATS
    form = OutputFormatForm
    list_display = ["name", "organization", "file_type"]
    list_filter = ["file_type", "organization"]
    search_fields = ["name"]
    routes: ClassVar[list[Callable[[ScopedAdmin], list[URLPattern]]]] = []

    def get_urls(self) -> list[URLPattern]:
        return [*(route for routes in self.routes for route in routes(self)), *super().get_urls()]
