"""Makes a form take effect once, however often a double click or a reload sends it.

Django masks the CSRF token anew for each page, so the token tells one page from the next, and no form needs more.
"""

import hashlib
import json
import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.cookie import MessageDecoder, MessageEncoder
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from imports.accounts.models import SentForm

PATIENCE = timedelta(seconds=30)
DOUBLE_CLICK = timedelta(seconds=5)


def fingerprint(request: HttpRequest, purpose: str) -> str | None:
    """The same for two requests only if one person sent one page's form with the same values and files."""
    if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
        return None
    files = [(name, file.name, _checksum(file)) for name, listed in request.FILES.lists() for file in listed]
    sent = json.dumps([request.user.pk, request.get_full_path(), list(request.POST.lists()), files])
    return salted_hmac(purpose, sent, algorithm="sha256").hexdigest()


def once(view: Callable[..., Any]) -> Callable[..., Any]:
    """A view that redirects has done its work, and a repeat follows it there. Repeats of any other wait their turn."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if (key := fingerprint(request, "sent form")) is None:
            return view(request, *args, **kwargs)
        if first := _claim_or_wait(key):
            return _follow(request, first)
        claim, response = SentForm.objects.filter(key=key), None
        try:
            return (response := view(request, *args, **kwargs))
        finally:
            if isinstance(response, HttpResponseRedirect):
                said = json.dumps(_unread(request), cls=MessageEncoder)
                claim.update(led_to=response.url, messages=said, at=timezone.now())
                SentForm.objects.filter(at__lt=timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)).delete()
            else:
                claim.delete()

    return guarded


def _claim_or_wait(key: str) -> SentForm | None:
    """None if this request is the first. No transaction is held meanwhile, since an upload may take long to store."""
    while True:
        if (first := SentForm.objects.filter(key=key).first()) is None:
            try:
                with transaction.atomic():
                    SentForm.objects.create(key=key)
            except IntegrityError:
                continue
            return None
        if first.led_to or timezone.now() - first.at > PATIENCE:
            return first
        time.sleep(0.05)


def _follow(request: HttpRequest, first: SentForm) -> Any:
    if not first.led_to:
        return TemplateResponse(request, "admin/sent_already.html", {"title": _("Already sent")}, status=409)
    if timezone.now() - first.at > DOUBLE_CLICK:
        messages.info(request, _("You had already sent this form, so nothing was done again."))
    else:  # the browser has dropped the first answer, and most likely its messages with it
        unread = _unread(request)
        for message in json.loads(first.messages, cls=MessageDecoder):
            if message not in unread:
                messages.add_message(request, message.level, message.message, message.extra_tags)
    return HttpResponseRedirect(first.led_to)


def _unread(request: HttpRequest) -> list[Any]:
    storage: Any = messages.get_messages(request)
    found = list(storage)
    storage.used, storage.added_new = False, True  # so that they are still shown
    return found


def _checksum(file: Any) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
