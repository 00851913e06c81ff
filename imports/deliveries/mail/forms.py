"""The forms of a mailbox, of a rule, and of a message that waits."""

from typing import Any

from django import forms
from django.core.validators import validate_email
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from imports.deliveries.mail.contents import may_hold_table
from imports.deliveries.mail.deciding import deliver, has_delivered_since
from imports.deliveries.mail.models import IncomingMail, Kind, Mailbox, Rule
from imports.deliveries.name_patterns import check_pattern
from imports.remotes.forms import AddressForm
from imports.suppliers.models import Supplier


class MailboxForm(AddressForm):
    private_key = token = host_key = forget_credentials = None  # type: ignore[assignment]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["url"].label = _("Server")
        self.fields["url"].help_text = _(
            "Such as imap.example.com. For another folder than the inbox, write imaps://imap.example.com/Suppliers."
        )
        self.fields["username"].help_text = _("If you leave this empty, it is the e-mail address.")
        self.fields["password"].required = not self.instance.credentials

    def clean_url(self) -> str:
        url = self.cleaned_data["url"]
        return url if "://" in url else f"imaps://{url}"

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not data.get("username") and not (self.instance.credentials and data.get("url") == self.instance.url):
            data["username"] = "" if "@" in data.get("url", "") else data.get("email", "")
        return super().clean()


class RuleForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Take"), choices=[(kind.value, kind.label) for kind in Kind if kind != Kind.SECRET]
    )
    address = forms.CharField(
        label=_("Address"), max_length=320, help_text=_("For every sender of a company, write @example.com.")
    )
    pattern = forms.CharField(
        label=_("File names"),
        required=False,
        max_length=200,
        validators=[check_pattern],
        help_text=_("Only needed if its mail has other tables too, or if suppliers share a sender: prices*.xlsx."),
    )

    def __init__(self, *args: Any, supplier: Supplier) -> None:
        super().__init__(*args)
        self.supplier = supplier

    def clean_address(self) -> str:
        address, kind = self.cleaned_data["address"].lower(), self.cleaned_data.get("kind")
        validate_email(f"anyone{address}" if address.startswith("@") and kind == Kind.SENDER else address)
        mailboxes = Mailbox.objects.filter(organization=self.supplier.organization_id, email__iexact=address)
        if kind == Kind.RECIPIENT and mailboxes.exists():
            raise forms.ValidationError(_("All suppliers write to this address. Enter one that only this one uses."))
        return address


class AssignForm(forms.Form):
    supplier = forms.ModelChoiceField(Supplier.objects.none(), label=_("Supplier"), empty_label=_("Choose a supplier"))
    attachment: "forms.ModelMultipleChoiceField[Any]" = forms.ModelMultipleChoiceField(
        None, widget=forms.CheckboxSelectMultiple, error_messages={"required": _("Choose the file to deliver.")}
    )
    remember = forms.BooleanField(required=False)
    is_meant = forms.BooleanField(label=_("Deliver it all the same"), required=False)

    def __init__(self, data: Any, mail: IncomingMail, may_remember: bool) -> None:
        attachments = mail.attachments.select_related("upload")
        tables = [each.pk for each in attachments if may_hold_table(each.upload.name)]
        super().__init__(data, initial={"supplier": mail.supplier_id, "attachment": tables if len(tables) == 1 else []})
        self.mail = mail
        fields: Any = self.fields
        fields["supplier"].queryset = Supplier.objects.filter(organization=mail.organization_id)
        fields["attachment"].queryset = attachments
        if may_remember and getattr(mail.reason, "key", "") in ("mail_waits.unknown", "mail_waits.new_sender"):
            fields["remember"].label = _("From now on, {sender} writes for this supplier").format(sender=mail.sender)
        if not (fields["remember"].label and mail.sender):
            del fields["remember"]

    def clean(self) -> None:
        supplier = self.cleaned_data.get("supplier")
        if supplier and not self.cleaned_data["is_meant"] and has_delivered_since(supplier, self.mail.sent_at):
            text = _("This supplier has delivered since this message was sent. Older values would go live.")
            self.add_error("is_meant", text)

    @transaction.atomic
    def save(self, user: Any) -> None:
        supplier = self.cleaned_data["supplier"]
        deliver(self.mail, supplier, list(self.cleaned_data["attachment"]), user)
        if self.cleaned_data.get("remember"):
            Rule.objects.get_or_create(supplier=supplier, kind=Kind.SENDER, address=self.mail.sender, pattern="")
