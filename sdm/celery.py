"""The Celery application."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sdm.settings")

app = Celery("sdm")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
