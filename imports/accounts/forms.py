"""The forms with which an organization's admin adds a member, changes one, and issues a token."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.password_validation import validate_password

from imports.accounts.access import Ability, Visitor, may, scoped
from imports.accounts.models import ApiToken, Membership, User


def _password_field(label: str, help_text: str) -> forms.CharField:
    widget = forms.PasswordInput(attrs={"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, required=False, strip=False, widget=widget)


def _set_password(account: User, password: str, editor: Visitor) -> None:
    """The editor can now sign in as this user, so other organizations must not take the account back unawares."""
    account.set_password(password)
    account.save(update_fields=["password"] if account.pk else None)
    account.former_organizations.set(scoped(account.former_organizations.all(), editor, Ability.ADMINISTER))


class AddMemberForm(forms.ModelForm):
    username = UsernameField(max_length=150, validators=[User.username_validator])
    password = _password_field("Password", "For a new user, who can change it later. A former member may keep theirs.")

    editor: Visitor

    class Meta:
        model = Membership
        fields = ["organization", "role"]

    def clean(self) -> dict[str, Any]:
        super().clean()
        if not self.errors:
            self.instance.user = self._account(self.cleaned_data["username"], self.cleaned_data["password"])
        return self.cleaned_data

    def _account(self, username: str, password: str) -> User:
        organization = self.cleaned_data["organization"]
        namesakes = User.objects.filter(username__iexact=username)
        account = (
            scoped(namesakes, self.editor, Ability.ADMINISTER).first()
            or namesakes.filter(former_organizations=organization).first()
        )
        if account is None and namesakes.exists():
            raise forms.ValidationError({"username": "This username is taken. Choose another."})
        if account is None and not password:
            raise forms.ValidationError({"password": "A new user needs a password."})
        if account and organization.pk in account.roles:
            raise forms.ValidationError({"username": "This user is already a member."})
        if account and password and (account.roles or account.is_superuser):
            raise forms.ValidationError({"password": "This user already has a password. Leave this empty."})
        account = account or User(username=username)
        if password:
            try:
                validate_password(password, account)
            except forms.ValidationError as error:
                raise forms.ValidationError({"password": error}) from error
        return account

    def save(self, commit: bool = True) -> Membership:
        if password := self.cleaned_data["password"]:
            _set_password(self.instance.user, password, self.editor)
        return super().save(commit)


class MemberWithPasswordForm(forms.ModelForm):
    password = _password_field("New password", "Leave this empty to keep the password.")

    editor: Visitor

    class Meta:
        model = Membership
        fields = ["role"]

    def clean_password(self) -> str:
        if password := self.cleaned_data["password"]:
            validate_password(password, self.instance.user)
        return password

    def save(self, commit: bool = True) -> Membership:
        if password := self.cleaned_data["password"]:
            _set_password(self.instance.user, password, self.editor)
        return super().save(commit)


class ApiTokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name", "organization", "user"]

    def clean(self) -> dict[str, Any]:
        super().clean()
        user, organization = self.cleaned_data.get("user"), self.cleaned_data.get("organization")
        if user and organization and not may(user, Ability.READ, organization.pk):
            raise forms.ValidationError({"user": f"{user} is not an active member of {organization}."})
        return self.cleaned_data
