"""The tab that says which mail is a supplier's."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from imports.accounts.access import Ability
from imports.deliveries.mail.forms import RuleForm
from imports.deliveries.mail.models import SECRET_LENGTH, Kind, Mailbox
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier

SHOWN_MAILS = 20
SECRET_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # mail programs may change the case


@SupplierAdmin.page("mail/", "mail")
def mail(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier, form: RuleForm | None = None) -> HttpResponse:
    return admin.render(
        request,
        supplier,
        "mail",
        tab="mail",
        form=form or RuleForm(supplier=supplier),
        mailboxes=Mailbox.objects.filter(organization=supplier.organization_id),
        rules=supplier.mail_rules.all(),
        mails=supplier.mails.all()[:SHOWN_MAILS],
    )


@SupplierAdmin.page("mail/rules/", "mail_rules", Ability.CONFIGURE, post=True)
def change_rules(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    if "remove" in request.POST:
        supplier.mail_rules.filter(pk=_id(request.POST["remove"])).delete()
    elif "mailbox" in request.POST:
        mailbox = get_object_or_404(Mailbox, pk=_id(request.POST["mailbox"]), organization=supplier.organization_id)
        name, _at, domain = mailbox.email.lower().rpartition("@")
        address = f"{name}+{get_random_string(SECRET_LENGTH, SECRET_LETTERS)}@{domain}"
        supplier.mail_rules.create(kind=Kind.SECRET, address=address)
    elif (form := RuleForm(request.POST, supplier=supplier)).is_valid():
        supplier.mail_rules.get_or_create(**form.cleaned_data)
    else:
        return mail(admin, request, supplier, form)
    return redirect("admin:suppliers_supplier_mail", supplier.pk)


def _id(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0


SupplierAdmin.tabs.append((61, "mail", _("E-mail")))
