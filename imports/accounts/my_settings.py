"""The page on which users choose their language, their address and when they get e-mails."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.models import User


class MySettingsForm(forms.ModelForm):
    current_password = forms.CharField(
        label=gettext_lazy("Your password"),
        help_text=gettext_lazy("Only needed to change the address, since a new password can be sent there."),
        required=False,
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )
    field_order = ["language", "notices", "email", "current_password"]

    class Meta:
        model = User
        fields = ["language", "notices", "email"]
        labels = {"email": gettext_lazy("E-mail address")}

    def clean(self) -> dict[str, Any]:
        super().clean()
        if "email" in self.changed_data and not self.instance.check_password(self.cleaned_data.get("current_password")):
            self.add_error("current_password", _("Enter your password to change the address."))
        return self.cleaned_data


def my_settings(request: HttpRequest) -> HttpResponse:
    form = MySettingsForm(request.POST or None, instance=User.objects.get(pk=request.user.pk or 0))
    if form.is_valid():
        form.save(commit=False).save(update_fields=form.Meta.fields)
        with translation.override(form.instance.language or translation.get_language_from_request(request)):
            messages.success(request, _("Your settings were saved."))
        return redirect("admin:my_settings")
    context = admin.site.each_context(request) | {"title": _("My settings"), "form": form}
    return TemplateResponse(request, "admin/accounts/my_settings.html", context)
