"""The Celery application, and the care that the embedded SQLite broker needs."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sdm.settings")

app = Celery("sdm")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
