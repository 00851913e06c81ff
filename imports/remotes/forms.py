"""The fields of an address and its credentials. What was typed as a secret never comes back in a page."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from imports.remotes.addresses import URL_CHARACTERS, without_secrets
from imports.remotes.credentials import Credentials
from imports.remotes.ssh_keys import fingerprint_of

SECRETS = ("username", "password", "private_key", "token")
CREDENTIAL_FIELDS = (*SECRETS, "forget_credentials", "host_key")
NOT_REMEMBERED = {"autocomplete": "new-password", "class": "vTextField"}  # else browsers fill in SDM's own password


class AddressInput(forms.TextInput):
    def format_value(self, value: Any) -> str | None:
        """Of a refused address, whatever precedes an @ may be a password."""
        try:
            return without_secrets(re.sub(r"^(\w+://)?.*@", r"\1", value) if self.is_refused else value or "")
        except ValueError:
            return None

    is_refused = False


class SecretTextarea(forms.Textarea):
    def format_value(self, value: Any) -> None:
        return None


class AddressForm(forms.ModelForm):
    """For a model that inherits RemoteAddress."""

    url = forms.CharField(
        label=_("Address"), max_length=URL_CHARACTERS, widget=AddressInput({"class": "vLargeTextField"})
    )
    username = forms.CharField(
        label=_("User name"),
        required=False,
        max_length=500,
        widget=forms.TextInput(NOT_REMEMBERED | {"autocomplete": "off"}),
    )
    password = forms.CharField(
        label=_("Password"), required=False, max_length=500, strip=False, widget=forms.PasswordInput(NOT_REMEMBERED)
    )
    private_key = forms.CharField(
        label=_("Private key"),
        required=False,
        max_length=20_000,
        widget=SecretTextarea({"rows": 3, "class": "vLargeTextField", "spellcheck": "false"}),
        help_text=_("For SFTP, in place of a password. If the key has a passphrase, enter that as the password."),
    )
    token = forms.CharField(
        label=_("Token"),
        required=False,
        max_length=4000,
        widget=forms.PasswordInput(NOT_REMEMBERED),
        help_text=_("For a web address that asks for a bearer token, in place of a user name and a password."),
    )
    forget_credentials = forms.BooleanField(label=_("Remove the stored credentials"), required=False)
    host_key = forms.CharField(
        label=_("Host key"),
        show_hidden_initial=True,  # a page from before the key was pinned must not unpin it
        required=False,
        widget=forms.TextInput({"class": "vLargeTextField"}),
        help_text=_(
            "For SFTP: the server's public key or its fingerprint. If you leave this empty, SDM keeps the key that "
            "it meets first. It then talks to no server with another key."
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(url=self.instance.url, host_key=self.instance.host_key)
        if self.instance.credentials:
            for name in self.fields.keys() & SECRETS:
                self.fields[name].widget.attrs["placeholder"] = _("Leave empty to keep what is stored")
        elif "forget_credentials" in self.fields:
            self.fields["forget_credentials"].widget = forms.HiddenInput()

    def clean_host_key(self) -> str:
        return fingerprint_of(self.cleaned_data["host_key"])

    def clean(self) -> dict[str, Any]:
        super().clean()
        data, row = self.cleaned_data, self.instance
        if "url" in data:
            typed = Credentials(**{name: data.get(name, "") for name in SECRETS})
            try:
                row.set_address(data["url"], typed, data.get("forget_credentials", False))
            except forms.ValidationError as refusal:
                for name, errors in refusal.error_dict.items():
                    self.add_error(name if name in self.fields else "url", forms.ValidationError(errors))
            else:
                if "host_key" in data and "host_key" in self.changed_data:
                    row.host_key = data["host_key"]
                data |= {"url": row.url, "host_key": row.host_key}
        return data

    def full_clean(self) -> None:
        super().full_clean()
        if self.errors:
            self._ask_for_secrets_again()

    def _ask_for_secrets_again(self) -> None:
        """The page that shows the errors has lost them, and saving it as it stands would drop them unnoticed."""
        self.fields["url"].widget.is_refused = "url" in self.errors
        url = self["url"].data or ""
        typed = [name for name in SECRETS[1:] if name in self.fields and self[name].data]
        if re.search("[?@]", url) and url != self.initial["url"]:
            typed.append("url")
        for name in typed:
            if name not in self.errors:
                self.add_error(name, _("Enter this again. SDM never puts a secret back into a page."))
