"""The addresses of this app's pages, and what it adds to those of jobs, suppliers, lists and catalogues."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy

from imports.accounts.scoped_admin import ScopedAdmin
from imports.catalogue.admin import CatalogueAdmin
from imports.dictionaries import completeness_page, kept_page, queue_page, tree_pages
from imports.dictionaries.models import Dictionary
from imports.dictionaries.set_up import views as set_up
from imports.jobs.admin import JobAdmin
from imports.masterdata.admin.lists import MasterDataListAdmin
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier


@admin.register(Dictionary)
class DictionaryAdmin(ScopedAdmin):
    actions: Any = []

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_urls(self) -> list[Any]:
        views: list[tuple[str, Any, str]] = [
            ("kept/", kept_page.page, "kept"),
            ("set-up/", set_up.start, "set_up"),
            ("set-up/<int:proposal_id>/", set_up.columns, "set_up_columns"),
        ]
        own = [
            path(at, self.admin_site.admin_view(view), {"admin": self}, f"dictionaries_{name}")
            for at, view, name in views
        ]
        return [*own, *(route for route in super().get_urls() if route.name == "dictionaries_dictionary_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return queue_page.page(request, self)


def _to_queue(**narrowed: int) -> HttpResponse:
    query = "&".join(f"{name}={pk}" for name, pk in narrowed.items())
    return redirect(f"{reverse('admin:dictionaries_dictionary_changelist')}?{query}")


def _job_routes(jobs: ScopedAdmin) -> list[URLPattern]:
    def unknown(request: HttpRequest, pk: int) -> HttpResponse:
        job = jobs.get_or_404(request, pk)
        return _to_queue(supplier=job.supplier_id) if job.supplier_id else _to_queue(job=job.pk)

    return [path("<int:pk>/unknown-values/", jobs.admin_site.admin_view(unknown), name="jobs_job_unknown")]


@SupplierAdmin.page("unknown-values/", "unknown")
def suppliers_values(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    return _to_queue(supplier=supplier.pk)


JobAdmin.routes.append(_job_routes)
SupplierAdmin.tabs.append((27, "unknown", gettext_lazy("Unknown values")))
MasterDataListAdmin.page("tree/", "tree")(tree_pages.of_list)
CatalogueAdmin.more_pages += [("categories", tree_pages.of_catalogue), ("completeness", completeness_page.page)]
