"""Answers a request for a workbook or an export: with the file once it is written, or with a page of progress."""

import math
import time

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from imports.files import downloads
from imports.jobs import turns
from imports.jobs.models import Blame, Job, Status
from imports.jobs.workbooks import PreparedFile, writing_job
from imports.jobs.worker.presence import living_queues
from transformations import Refusal
from transformations.messages.message import Message, verbatim

PAUSE = "sdm.pause"  # the web server's own `sleep()`, in a request's META
PAGE_AFTER_SECONDS = 2
LONGEST_PAUSE = 0.5


def sleep(seconds: float) -> bool:
    """Whether the client is still there, as far as is known."""
    time.sleep(seconds)
    return True


def download(
    request: HttpRequest, wanted: PreparedFile, organization_id: int, saved_as: str, back_to: str
) -> HttpResponseBase:
    """Raises Refusal if it cannot be written. Only a browser in the admin gets a page; programs wait for the file."""
    if (stored_name := wanted.stored_name(organization_id)) is None:
        job = writing_job(wanted, organization_id, request.user)
        in_admin = request.resolver_match and request.resolver_match.namespace == "admin"
        is_browser = in_admin and "text/html" in request.headers.get("Accept", "")
        if not _wait(request, job, PAGE_AFTER_SECONDS if is_browser else math.inf):
            return HttpResponse(status=400)  # nobody reads it
        if not job.is_finished:
            context = {"title": saved_as, "job": job, "label": turns.labels([job])[job.pk], "back_to": back_to}
            return TemplateResponse(request, "admin/jobs/workbook.html", admin.site.each_context(request) | context)
        if (stored_name := wanted.stored_name(organization_id)) is None:
            reason = verbatim(job.error)
            raise Refusal(reason if job.fault == Blame.FILE else Message(wanted.failure, reason=reason))
    return downloads.attachment(stored_name, saved_as)


def _wait(request: HttpRequest, job: Job, seconds: float) -> bool:
    """Until the job ends or the time is up. False as soon as the client has gone."""
    began = worker_seen = time.monotonic()
    while not job.is_finished and (waited := time.monotonic() - began) < seconds:
        if not request.META.get(PAUSE, sleep)(min(0.02 + waited / 10, LONGEST_PAUSE)):
            return False
        job.refresh_from_db()
        if job.status != Status.QUEUED or job.request.queue in living_queues():
            worker_seen = time.monotonic()
        elif time.monotonic() - worker_seen > settings.SDM_LOST_AFTER_SECONDS:
            raise TimeoutError(_("No worker is running."))  # answered with 503, like any outage
    return True
