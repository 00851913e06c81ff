"""The page for an organization's own keys, which also says how to connect."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, scoped
from imports.accounts.models import Organization
from imports.accounts.scoped_admin import ScopedAdmin
from imports.deliveries.sftp import names
from imports.deliveries.sftp.models import Host, Key
from imports.suppliers.models import Supplier

SSH_PORT = 22


class NewKeyForm(forms.ModelForm):
    public_key = forms.CharField(
        label=gettext_lazy("Public key"),
        max_length=10_000,
        widget=forms.Textarea({"rows": 5, "class": "vLargeTextField", "spellcheck": "false"}),
        help_text=gettext_lazy(
            "Paste the whole of the file that ends in .pub. To make a pair of keys, run: ssh-keygen -t ed25519"
        ),
    )

    class Meta:
        model = Key
        fields = ["name", "organization", "public_key"]

    def clean_public_key(self) -> str:
        from imports.deliveries.sftp.keys import parse_public_key

        line, self.instance.fingerprint = parse_public_key(self.cleaned_data["public_key"])
        supplier = self.instance.supplier
        organization = supplier.organization if supplier else self.cleaned_data.get("organization")
        for known in Key.objects.filter(organization=organization, fingerprint=self.instance.fingerprint):
            if clash := _clash(known, supplier):
                raise forms.ValidationError(clash.format(name=known, supplier=known.supplier))
        return line


def _clash(known: Key, supplier: Supplier | None) -> str:
    """A service that delivers for several suppliers may use one key. But it must not be one of the organization's."""
    if supplier is None and known.supplier_id:
        return _("This is a key of the supplier {supplier}, which would then reach all of the organization's files.")
    if supplier is None:
        return _("The organization already has this key, as “{name}”.")
    if known.supplier_id is None:
        return _("This is the organization's own key “{name}”, which reaches all of its files. Delete that one first.")
    return _("The supplier already has this key, as “{name}”.") if known.supplier_id == supplier.pk else ""


@admin.register(Key)
class KeyAdmin(ScopedAdmin):
    view_ability = change_ability = Ability.MANAGE_KEYS
    list_display = ["name", "organization", "fingerprint", "last_used"]
    list_select_related = ["organization"]
    empty_value_display = gettext_lazy("Never")

    class Media:
        css = {"all": ["sftp/sftp.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Key]:
        return super().get_queryset(request).filter(supplier=None)

    @admin.display(description=gettext_lazy("Last used"), ordering="last_used_at")
    def last_used(self, key: Key) -> str | None:
        return date_format(localtime(key.last_used_at), "DATETIME_FORMAT") if key.last_used_at else None

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["name", *self.get_readonly_fields(request, obj)] if obj else NewKeyForm.Meta.fields

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        """A key is never exchanged in place: deleting is the one way to end its access."""
        return ["organization", "fingerprint", "public_key", "created_at", "last_used_at"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs | ({} if obj else {"form": NewKeyForm}))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        organizations = scoped(Organization.objects.all(), request.user, self.view_ability)
        context = {"title": _("SFTP keys"), "logins": [(each, names.username(each.pk)) for each in organizations]}
        return super().changelist_view(request, context | how_to_connect(request) | (extra_context or {}))


def how_to_connect(request: HttpRequest) -> dict[str, Any]:
    address, port = public_address(request)
    return {
        "host": Host.objects.defer("private_key").first(),
        "address": address,
        "port": port,
        "known_as": address.strip("[]") if port == SSH_PORT else f"[{address.strip('[]')}]:{port}",
        "is_local": not settings.SDM_SFTP_PUBLIC_ADDRESS and address in ("127.0.0.1", "[::1]", "localhost"),
    }


def public_address(request: HttpRequest) -> tuple[str, int]:
    """Where clients reach the server. The port is 0 if SFTP is off."""
    bound = settings.SDM_SFTP_BIND
    if settings.SDM_SFTP_PUBLIC_ADDRESS:
        address, port = split_domain_port(settings.SDM_SFTP_PUBLIC_ADDRESS)
        return address, int(port or settings.SDM_SFTP_PORT)
    if bound in ("0.0.0.0", "::"):
        return split_domain_port(request.get_host())[0], settings.SDM_SFTP_PORT
    return f"[{bound}]" if ":" in bound else bound, settings.SDM_SFTP_PORT
