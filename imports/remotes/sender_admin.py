"""The pages of something that sends: a list, a log with buttons, and the settings."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from imports.remotes.admin_pages import RemoteAdmin

ROWS_A_PAGE = 50


class SenderAdmin(RemoteAdmin):
    list_display_links = None
    list_filter = ["organization"]
    buttons: tuple[str, ...] = ()  # methods that take the request and the row, and give what to tell the user

    def send_now(self, request: HttpRequest, row: Any) -> str:
        raise NotImplementedError

    def log_of(self, row: Any) -> QuerySet[Any]:
        raise NotImplementedError

    def log_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {}

    def get_urls(self) -> list[Any]:
        views = {name: self._button(getattr(self, name)) for name in self.buttons}
        routes = [
            path(
                f"<int:pk>/{name.replace('_', '-')}/",
                self.admin_site.admin_view(view),
                name=f"{self.opts.app_label}_{self.opts.model_name}_{name}",
            )
            for name, view in (views | {"log": require_safe(self.log_view)}).items()
        ]
        return [*routes, *super().get_urls()]

    @admin.display(description=_("name"), ordering="name")
    def title(self, row: Any) -> str:
        return format_html('<a href="{}">{}</a>', row.page_url(), row)

    def log_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        row = self.get_or_404(request, pk)
        context = {
            "row": row,
            "is_sending": row.is_busy,
            "may_change": self.has_change_permission(request, row),
            "page": Paginator(self.log_of(row), ROWS_A_PAGE).get_page(request.GET.get("page")),
        }
        context = self.page_context(request, str(row), **context | self.log_context(request, row))
        return TemplateResponse(request, f"admin/{self.opts.app_label}/{self.opts.model_name}/log.html", context)

    def run_now(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self._button(self.send_now)(request, pk)

    def _button(self, act: Callable[[HttpRequest, Any], str]) -> Callable[..., HttpResponse]:
        @require_POST
        def view(request: HttpRequest, pk: int) -> HttpResponse:
            row = self.get_or_404(request, pk, self.change_ability)
            try:
                messages.success(request, act(request, row))
            except ValidationError as refusal:
                messages.error(request, " ".join(refusal.messages))
            return redirect(row.page_url())

        return view


def posted_number(request: HttpRequest, name: str) -> int:
    """0 unless it could be an id."""
    text = request.POST.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 19 else 0
