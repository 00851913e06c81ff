"""A supplier's SFTP tab: how to connect, its keys, and the files that it has sent."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability
from imports.deliveries.sftp import names
from imports.deliveries.sftp.admin.deliveries import with_jobs
from imports.deliveries.sftp.admin.keys import NewKeyForm, how_to_connect
from imports.deliveries.sftp.models import Key
from imports.masterdata.admin.tables import ROWS_A_PAGE
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier

SupplierAdmin.tabs.append((55, "sftp", gettext_lazy("SFTP")))


class SupplierKeyForm(NewKeyForm):
    class Meta(NewKeyForm.Meta):
        fields = ["name", "public_key"]
        labels = {"name": gettext_lazy("Name")}
        help_texts = {"name": gettext_lazy("Who or what uses it at the supplier's.")}


@SupplierAdmin.page("sftp/", "sftp")
def files(
    admin: SupplierAdmin, request: HttpRequest, supplier: Supplier, form: forms.ModelForm | None = None
) -> HttpResponse:
    delivered = with_jobs(supplier.sftp_files.select_related("organization"))
    return admin.render(
        request,
        supplier,
        "sftp",
        tab="sftp",
        form=form or SupplierKeyForm(label_suffix=""),
        keys=supplier.sftp_keys.all(),
        logins=[(supplier, names.username(supplier.organization_id, supplier.pk))],
        page=Paginator(delivered, ROWS_A_PAGE).get_page(request.GET.get("page")),
        may_manage_keys=admin.allows(request, Ability.MANAGE_KEYS, supplier),
        **how_to_connect(request),
    )


@SupplierAdmin.page("sftp/keys/add/", "add_sftp_key", Ability.MANAGE_KEYS, post=True)
def add_key(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    key = Key(organization=supplier.organization, supplier=supplier)
    if not (form := SupplierKeyForm(request.POST, instance=key, label_suffix="")).is_valid():
        return files(admin, request, supplier, form)
    admin.message_user(request, _("Added the key “{name}”.").format(name=form.save()), "success")
    return redirect("admin:suppliers_supplier_sftp", supplier.pk)


@SupplierAdmin.page("sftp/keys/<int:key_id>/remove/", "remove_sftp_key", Ability.MANAGE_KEYS, post=True)
def remove_key(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier, key_id: int) -> HttpResponse:
    (key := get_object_or_404(supplier.sftp_keys, pk=key_id)).delete()
    admin.message_user(request, _("The key “{name}” no longer works.").format(name=key), "success")
    return redirect("admin:suppliers_supplier_sftp", supplier.pk)
