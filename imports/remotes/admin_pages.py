"""What the admin pages of sources and mailboxes share: their state, running them now, and where saving leads."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin


class RemoteAdmin(ScopedAdmin):
    """For a RemoteWork that has `is_paused` and `follow_settings()`."""

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_run"
        return [path("<int:pk>/run/", self.admin_site.admin_view(self.run_now), name=name), *super().get_urls()]

    def run_now(self, request: HttpRequest, pk: int) -> HttpResponse:
        row = self.get_or_404(request, pk, Ability.WORK)
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        with transaction.atomic():
            row.run_soon()
        return redirect(row.page_url())

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description=_("Address"))
        def address(row: Any) -> str:
            return str(row.url_for(request.user))

        return [address if name == "url" else name for name in super().get_list_display(request)]

    def change_view(self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None) -> Any:
        """Those who may only look have the log's page, which says what the settings are."""
        row = self.get_object(request, object_id)
        if row and request.method != "POST" and not self.has_change_permission(request, row):
            return redirect(row.page_url())
        return super().change_view(request, object_id, form_url, extra_context)

    @admin.display(description=_("State"))
    def state(self, row: Any) -> str:
        return render_to_string("admin/remotes/state.html", {"remote": row, "is_link": True})

    @method_decorator(sensitive_post_parameters())
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return super().changeform_view(request, *args, **kwargs)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        obj.follow_settings()

    def response_post_save_add(self, request: HttpRequest, obj: Any) -> Any:
        return redirect(obj.page_url())

    response_post_save_change = response_post_save_add
