"""The forms with which an organization's admin adds a member, changes one, and issues a token."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from imports.accounts.access import Ability, Visitor, may, scoped
from imports.accounts.models import ApiToken, Membership, User


def _password_field(label: StrOrPromise, help_text: StrOrPromise) -> forms.CharField:
    widget = forms.PasswordInput(attrs={"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, required=False, strip=False, widget=widget)


def _email_field(help_text: StrOrPromise) -> forms.EmailField:
    return forms.EmailField(label=gettext_lazy("E-mail address"), help_text=help_text, required=False, max_length=254)


def _give_access(account: User, password: str, email: str, editor: Visitor) -> None:
    """With either, the editor can sign in as this user. Other organizations must not take the account back unawares."""
    if not password and email == account.email:
        return
    if password or not account.pk:
        account.set_password(password or None)
    account.email = email
    account.save(update_fields=["password", "email"] if account.pk else None)
    account.former_organizations.set(scoped(account.former_organizations.all(), editor, Ability.ADMINISTER))


class AddMemberForm(forms.ModelForm):
    username = UsernameField(label=gettext_lazy("Username"), max_length=150, validators=[User.username_validator])
    email = _email_field(gettext_lazy("A new user gets an invitation there, and chooses their own password."))
    password = _password_field(
        gettext_lazy("Password"), gettext_lazy("Only for a new user without e-mail. A former member keeps theirs.")
    )

    editor: Visitor

    class Meta:
        model = Membership
        fields = ["organization", "role"]

    def clean(self) -> dict[str, Any]:
        super().clean()
        if not self.errors:
            self.instance.user = self._account(*(self.cleaned_data[name] for name in ("username", "password", "email")))
        return self.cleaned_data

    def _account(self, username: str, password: str, email: str) -> User:
        organization = self.cleaned_data["organization"]
        namesakes = User.objects.filter(username__iexact=username)
        account = (
            scoped(namesakes, self.editor, Ability.ADMINISTER).first()
            or namesakes.filter(former_organizations=organization).first()
        )
        if account is None and namesakes.exists():
            raise forms.ValidationError({"username": _("This username is taken. Choose another.")})
        if account is None and not (password or email):
            raise forms.ValidationError({"email": _("A new user needs an e-mail address or a password.")})
        if account and organization.pk in account.roles:
            raise forms.ValidationError({"username": _("This user is already a member.")})
        if account and (account.roles or account.is_superuser):
            if password:
                raise forms.ValidationError({"password": _("This user already has a password. Leave this empty.")})
            if email and email != account.email:
                raise forms.ValidationError({"email": _("This user looks after their own address. Leave this empty.")})
        account = account or User(username=username)
        if password:
            try:
                validate_password(password, account)
            except forms.ValidationError as error:
                raise forms.ValidationError({"password": error}) from error
        return account

    def save(self, commit: bool = True) -> Membership:
        account = self.instance.user
        _give_access(account, self.cleaned_data["password"], self.cleaned_data["email"] or account.email, self.editor)
        return super().save(commit)


class ManagedMemberForm(forms.ModelForm):
    email = _email_field(gettext_lazy("For notices, and for choosing a new password."))
    password = _password_field(gettext_lazy("New password"), gettext_lazy("Leave this empty to keep the password."))

    editor: Visitor

    class Meta:
        model = Membership
        fields = ["role"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["email"] = self.instance.user.email

    def clean_password(self) -> str:
        if password := self.cleaned_data["password"]:
            validate_password(password, self.instance.user)
        return password

    def save(self, commit: bool = True) -> Membership:
        _give_access(self.instance.user, self.cleaned_data["password"], self.cleaned_data["email"], self.editor)
        return super().save(commit)


class ApiTokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name", "organization", "user"]

    def clean(self) -> dict[str, Any]:
        super().clean()
        user, organization = self.cleaned_data.get("user"), self.cleaned_data.get("organization")
        if user and organization and not may(user, Ability.READ, organization.pk):
            message = _("{user} is not an active member of {organization}.")
            raise forms.ValidationError({"user": message.format(user=user, organization=organization)})
        return self.cleaned_data
