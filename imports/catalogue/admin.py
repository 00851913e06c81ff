"""The catalogue's place in the admin: its entry in the menu, and its addresses."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from imports.accounts.access import scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.catalogue import article_page, export_page, pages, variants_page
from imports.catalogue.models import Catalogue
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier

# It answers by itself, or gives the context of its template.
CataloguePage = Callable[[HttpRequest, Catalogue], HttpResponseBase | dict[str, Any]]


@admin.register(Catalogue)
class CatalogueAdmin(ScopedAdmin):
    actions: Any = []
    more_pages: ClassVar[list[tuple[str, CataloguePage]]] = []  # of the apps above this one, by their templates' names

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_urls(self) -> list[Any]:
        views = [
            ("<int:pk>/", self._page(pages.articles, "articles"), "catalogue"),
            ("<int:pk>/variants/", self._page(variants_page.variants, "variants"), "catalogue_variants"),
            ("<int:pk>/overlaps/", self._page(pages.overlaps, "overlaps"), "catalogue_overlaps"),
            ("<int:pk>/export/", self._page(export_page.choices, "export"), "catalogue_export"),
            ("<int:pk>/download/", self._page(export_page.download, "export"), "catalogue_download"),
            ("suppliers/<int:supplier_id>/article/", self.article_view, "catalogue_article"),
            *((f"<int:pk>/{name}/", self._page(page, name), f"catalogue_{name}") for name, page in self.more_pages),
        ]
        own = [path(at, self.admin_site.admin_view(require_safe(view)), name=name) for at, view, name in views]
        return [*own, *(route for route in super().get_urls() if route.name == "catalogue_catalogue_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        counted = self.get_queryset(request).annotate(senders=Count("suppliers"), size=Sum("suppliers__live__records"))
        catalogues = list(counted.filter(senders__gt=0).select_related("organization").order_by("organization", "name"))
        if len(catalogues) == 1:
            return redirect(catalogues[0])
        return self._render(request, "choice", _("Catalogues"), catalogues=catalogues)

    def article_view(self, request: HttpRequest, supplier_id: int) -> HttpResponse:
        supplier = get_object_or_404(scoped(Supplier.objects.select_related("live"), request.user), pk=supplier_id)
        catalogue = self.get_or_404(request, supplier.project_id)
        context = article_page.article(catalogue, supplier, request.GET.get("key", ""))
        response = self._render(request, "article", catalogue=catalogue, supplier=supplier, **context)
        response.status_code = 200 if "values" in context else 404
        return response

    def _page(self, page: CataloguePage, template: str) -> Callable[..., HttpResponseBase]:
        def view(request: HttpRequest, pk: int) -> HttpResponseBase:
            answer = page(request, catalogue := self.get_or_404(request, pk))
            if not isinstance(answer, dict):
                return answer
            total = sum(each.records for each in catalogue.assortments)
            return self._render(request, template, catalogue.name, catalogue=catalogue, total=total, **answer)

        return view

    def _render(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        return TemplateResponse(
            request, f"admin/catalogue/{template}.html", self.page_context(request, title, **context)
        )


@SupplierAdmin.page("articles/", "articles")
def suppliers_articles(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    return redirect(f"{reverse('admin:catalogue', args=[supplier.project_id])}?supplier={supplier.pk}")


SupplierAdmin.tabs.append((25, "articles", gettext_lazy("Articles")))
