"""The app's name in the menu."""

from django.apps import AppConfig


class MasterDataConfig(AppConfig):
    name = "imports.masterdata"
    verbose_name = "Master data"
