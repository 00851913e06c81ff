"""The app's name in the menu."""

from django.apps import AppConfig


class SftpConfig(AppConfig):
    name = "imports.deliveries.sftp"
    verbose_name = "SFTP"
