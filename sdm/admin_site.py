"""The admin site: its name, its menu and who may enter it."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, JsonResponse
from django.middleware.csrf import get_token
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from imports.accounts.access import Ability, may
from imports.accounts.my_settings import my_settings
from imports.accounts.sent_forms import once
from imports.pictures.views import thumbnail
from sdm.home import overview

PURPOSES = {
    "suppliers.Supplier": _("Who sends you files, what is due and what waits."),
    "catalogue.Catalogue": _("The catalogue: all suppliers' live articles."),
    "jobs.Project": _("Your own layout: fields, checks and guards."),
    "masterdata.MasterDataList": _("Reference data, such as discounts or customers."),
}


class SignInForm(AuthenticationForm):
    required_css_class = "required"

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if not may(user, Ability.READ):
            raise ValidationError(_("You are not a member of any organization. Ask your administrator to add you."))


class SdmAdminSite(admin.AdminSite):
    site_header = "Supplier Data Manager"
    site_title = "SDM"
    index_title = _("Home")
    index_template = "admin/home.html"
    site_url = None
    login_form = SignInForm

    def has_permission(self, request: HttpRequest) -> bool:
        """Membership opens the admin; Django's staff flag and permissions play no part."""
        return may(request.user, Ability.READ)

    def get_urls(self) -> list[Any]:
        """Django's "view on site" address looks up any row of any organization."""
        routes = [route for route in super().get_urls() if getattr(route, "name", None) != "view_on_site"]
        settings_page = path("my-settings/", self.admin_view(my_settings), name="my_settings")
        pictures = path("pictures/<slug:digest>/", self.admin_view(thumbnail, cacheable=True), name="thumbnail")
        return [path("signed-in/", never_cache(self.signed_in), name="signed_in"), pictures, settings_page, *routes]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return super().admin_view(once(view), cacheable)

    def signed_in(self, request: HttpRequest) -> JsonResponse:
        """A page asks this before it sends a form, which the sign-in page would throw away."""
        return JsonResponse({"token": get_token(request) if self.has_permission(request) else None})

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        entries = {entry["model"]._meta.label: entry for app in self.get_app_list(request) for entry in app["models"]}
        places = [entries[label] for label in PURPOSES if label in entries]
        return super().index(request, overview(request.user) | {"places": places})

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The menu follows INSTALLED_APPS, which puts daily work first."""
        order = [name.rpartition(".")[2] for name in settings.INSTALLED_APPS]
        apps = sorted(super().get_app_list(request, app_label), key=lambda app: order.index(app["app_label"]))
        for entry in (entry for app in apps for entry in app["models"]):
            entry["purpose"] = PURPOSES.get(entry["model"]._meta.label)
            if entry["object_name"] == "Supplier" and entry["add_url"]:
                entry["add_url"] = reverse("admin:suppliers_supplier_set_up")
        return apps
