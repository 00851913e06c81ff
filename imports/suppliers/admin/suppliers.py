"""The frame that all of a supplier's pages share, and its settings."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.configuration.tabbed_admin import TabbedAdmin
from imports.masterdata.admin.lookups import WarnsOfEmptyLists
from imports.projects.admin.projects import StepInline
from imports.suppliers.admin.board import Board
from imports.suppliers.admin.settings_form import SettingsForm, in_words
from imports.suppliers.history import SUPPLIERS
from imports.suppliers.models import Supplier, SupplierStep

SECTIONS = {
    gettext_lazy("Supplier"): ["name", "organization", "project", "email", "contact", "language", "owner"],
    gettext_lazy("E-mails to the supplier"): ["gets_rejected_rows", "gets_reminders"],
    gettext_lazy("Deliveries"): ["mode", "expected_every_days", "hold_percent", "input_formats", "guards", "forget"],
}


class SupplierStepInline(StepInline):
    model = SupplierStep  # type: ignore[assignment]
    verbose_name_plural = gettext_lazy("Its own steps, which run before the project's")


@admin.register(Supplier)
class SupplierAdmin(Board, WarnsOfEmptyLists, TabbedAdmin):
    """Add a page with `@SupplierAdmin.page(route, name)`, and its tab with `SupplierAdmin.tabs.append(...)`.

    Its template extends frame.html and fills the block `tab`. `render(..., tab=name)` marks another page's tab.
    """

    documents = SUPPLIERS
    inlines = [SupplierStepInline]
    change_form_template = "admin/suppliers/supplier/settings.html"
    pages = []
    tabs: ClassVar[list[tuple[int, str, Any]]] = [(90, "change", gettext_lazy("Settings"))]  # place, page, label
    routes: ClassVar[list[Callable[[ScopedAdmin], list[URLPattern]]]] = []  # those that are about no one supplier

    def get_urls(self) -> list[URLPattern]:
        return [*(route for routes in self.routes for route in routes(self)), *super().get_urls()]

    def frame(self, request: HttpRequest, row: Supplier) -> dict[str, Any]:
        page = request.resolver_match and request.resolver_match.url_name
        return super().frame(request, row) | {
            "supplier": row,
            "tabs": [(name, label, self._url(name, row.pk)) for _place, name, label in sorted(self.tabs)],
            "tab": str(page).removeprefix("suppliers_supplier_"),
        }

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description=_("File"))
        def upload(row: Supplier) -> str:
            if not self.allows(request, Ability.WORK, row):
                return ""
            return format_html('<a href="{}">{}</a>', self._url("upload", row.pk), _("Upload"))

        return [*super().get_list_display(request), *([upload] if self.allows(request, Ability.WORK) else [])]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        if obj is None:
            return [(None, {"fields": ["name", "organization", "project"]})]
        shown = {} if self.has_change_permission(request, obj) else {"input_formats": "formats", "forget": "answered"}
        return [(title, {"fields": [shown.get(name, name) for name in names]}) for title, names in SECTIONS.items()]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["formats", "answered"]

    @admin.display(description=gettext_lazy("Input formats"))
    def formats(self, supplier: Supplier) -> str:
        return ", ".join(map(str, supplier.formats))

    @admin.display(description=gettext_lazy("Kept answers"))
    def answered(self, supplier: Supplier) -> str:
        return "\n".join(map(in_words, supplier.answers))

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs, **({"form": SettingsForm} if obj else {}))

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        self.message_user(request, _("Added “{name}”.").format(name=obj), "success")
        return redirect(self._url("change", obj.pk))

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        self.message_user(request, _("Saved. The settings apply from the next delivery."), "success")
        return redirect(self._url("change", obj.pk))
