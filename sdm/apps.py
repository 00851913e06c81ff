"""Hooks SDM's admin site and Celery application into Django's start-up."""

from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class SdmConfig(AppConfig):
    name = "sdm"

    def ready(self) -> None:
        from sdm.celery import app

        app.set_default()  # for every thread of the web server, not just this one


class SdmAdminConfig(admin_apps.AdminConfig):
    default_site = "sdm.admin_site.SdmAdminSite"
