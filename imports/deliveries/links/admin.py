"""A supplier's tab “Links”."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability
from imports.accounts.sent_forms import fingerprint
from imports.deliveries.links import tokens
from imports.masterdata.admin.tables import ROWS_A_PAGE
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier

SupplierAdmin.tabs.append((50, "links", gettext_lazy("Links")))


class LinkForm(forms.Form):
    days = forms.IntegerField(
        label=gettext_lazy("Days until it expires"), initial=tokens.DAYS, min_value=1, max_value=tokens.MOST_DAYS
    )


@SupplierAdmin.page("links/", "links")
def links(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier, **context: object) -> HttpResponse:
    page = Paginator(supplier.links.select_related("created_by"), ROWS_A_PAGE).get_page(request.GET.get("page"))
    return admin.render(request, supplier, "links", **{"page": page, "form": LinkForm(), "tab": "links", **context})


@SupplierAdmin.page("links/add/", "add_link", Ability.CONFIGURE)
def add_link(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    """The address is on the page that answers, since a message after a redirect would put it in a cookie."""
    if request.method != "POST":
        return redirect("admin:suppliers_supplier_links", supplier.pk)
    if not (form := LinkForm(request.POST)).is_valid():
        return links(admin, request, supplier, form=form)
    seed = fingerprint(request, "supplier's link")  # so that a double click or a reload makes no second link
    link, path = tokens.issue(supplier, days=form.cleaned_data["days"], user=request.user, seed=seed)
    return links(admin, request, supplier, address=tokens.address(request, path) if link.is_valid else None)


@SupplierAdmin.page("links/<int:link_id>/revoke/", "revoke_link", Ability.CONFIGURE, post=True)
def revoke_link(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier, link_id: int) -> HttpResponse:
    tokens.revoke(link := get_object_or_404(supplier.links, pk=link_id))
    admin.message_user(request, _("The link {link} no longer works.").format(link=link), "success")
    return redirect("admin:suppliers_supplier_links", supplier.pk)
