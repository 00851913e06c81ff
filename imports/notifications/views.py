"""The pages for someone who cannot sign in yet."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.notifications.passwords import offer_new_password


class ForgottenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Username or e-mail address"), max_length=254)


def forgotten_password(request: HttpRequest) -> HttpResponse:
    """Its answer does not tell whether there is such a user."""
    form = ForgottenForm(request.POST or None)
    if form.is_valid():
        offer_new_password(form.cleaned_data["name"])
        if settings.SDM_HAS_MAIL_SERVER:
            messages.info(request, _("If that user has an e-mail address, a link is on its way there."))
        else:
            messages.info(request, _("This SDM sends no e-mails. Ask your admin for the link, which they can now see."))
        return redirect("admin:login")
    context = admin.site.each_context(request) | {"title": _("Forgotten your password?"), "form": form}
    return TemplateResponse(request, "registration/forgotten_password.html", context)


class ChoosePassword(PasswordResetConfirmView):
    template_name = "registration/choose_password.html"
    title = gettext_lazy("Choose your password")
    success_url = reverse_lazy("admin:login")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(**kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, _("Your password is set. Sign in as {name}.").format(name=form.user.username))
        return super().form_valid(form)


urlpatterns = [
    path("", forgotten_password, name="admin_password_reset"),  # the sign-in page links to a route of this name
    path("<uidb64>/<token>/", ChoosePassword.as_view(), name="password_reset_confirm"),
]
