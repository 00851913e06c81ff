"""Hooks SDM's admin site and Celery application into Django's start-up."""

from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.utils.translation import gettext


class SdmConfig(AppConfig):
    name = "sdm"

    def ready(self) -> None:
        from sdm.celery import app
        from transformations.messages.message import use_translations

        use_translations(gettext)
        app.set_default()  # for every thread of the web server, not just this one


class SdmAdminConfig(admin_apps.AdminConfig):
    default_site = "sdm.admin_site.SdmAdminSite"
