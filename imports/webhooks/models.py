"""Webhooks, and their calls, which are both the queue and the log."""

from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import OrganizationOwned
from imports.columns import JSONTextField, MessageField
from imports.jobs.models import EventType
from imports.remotes import http
from imports.remotes.addresses import RemoteAddress
from imports.remotes.credentials import Credentials, CredentialsField, seal, unseal
from imports.remotes.errors import Postponed, RemoteError
from imports.remotes.work import RemoteWork
from imports.webhooks import signing

SECONDS_FOR_A_CALL = 15
CALLS_IN_A_TURN = 20
RETRY_MINUTES = (5 / 60, 1, 5, 30, 120, 300, 600, 1440, 1440, 1440)
LOG_KEPT = timedelta(days=30)


def check_events(events: Any) -> None:
    if not isinstance(events, list) or not all(each in EventType.values for each in events):
        raise ValidationError(_("Choose from these events: {events}.").format(events=", ".join(EventType.values)))


class Webhook(OrganizationOwned, RemoteAddress, RemoteWork):
    """It makes one call at a time, so a receiver that hangs holds up nothing but its own calls."""

    name = models.CharField(_("name"), max_length=200, blank=True)
    events = JSONTextField(_("events"), validators=[check_events])
    is_paused = models.BooleanField(_("paused"), default=False)
    secret = CredentialsField()

    workers_fields = (*RemoteWork.workers_fields, "secret")

    class Meta:
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")
        ordering = ["organization__name", "pk"]

    def __str__(self) -> str:
        return self.name or urlsplit(self.url).netloc  # the path may be a secret, and this goes into e-mails

    def page_url(self) -> str:
        return reverse("admin:webhooks_webhook_log", args=[self.pk])

    def renew_secret(self) -> str:
        self.secret = seal(Credentials(token=(secret := signing.new_secret())))
        self.save(update_fields=["secret"])
        return secret

    def work(self) -> None:
        """Each call has its own back-off, so one that the receiver keeps refusing does not block the others."""
        self.calls.filter(next_try_at=None, tried_at__lt=timezone.now() - LOG_KEPT).delete()
        due = self.calls.filter(next_try_at__lte=timezone.now()).order_by("next_try_at", "pk")
        if self.is_paused or not (calls := list(due[:CALLS_IN_A_TURN])):
            raise Postponed(self.next_run())
        for call in calls:
            call.make()

    def next_run(self) -> datetime | None:
        return None if self.is_paused else self.calls.aggregate(first=models.Min("next_try_at"))["first"]

    def retry_at(self, error: RemoteError) -> datetime | None:
        """A fault of our own has left its call due, and must not be repeated without a pause."""
        when = self.next_run()
        return when and max(when, timezone.now() + timedelta(seconds=min(self.failures - 1, 60)))

    @transaction.atomic
    def send_again(self, calls: "models.QuerySet[Call]") -> int:
        """Returns their number. Each keeps its id, and starts its back-off anew."""
        if self.is_paused:
            raise ValidationError(_("This webhook is paused. End the pause in its settings first."))
        self.run_soon()
        return calls.filter(webhook=self).update(next_try_at=timezone.now(), failures=0)

    def follow_settings(self) -> None:
        """What has been waiting for a mended address goes at once."""
        if not self.is_paused and (waiting := self.calls.exclude(next_try_at=None)).exists():
            self.send_again(waiting)


def new_message_id() -> str:
    return f"msg_{uuid4().hex}"


class Call(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Given up")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="calls")
    event_number = models.PositiveBigIntegerField()  # the call may outlast its event
    message_id = models.CharField(max_length=40, default=new_message_id)
    type = models.CharField(max_length=30)
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    next_try_at = models.DateTimeField(null=True, default=timezone.now)
    tried_at = models.DateTimeField(null=True)
    tries = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)  # since it was last asked for
    error = MessageField(blank=True)  # of the last try

    organization_path = "webhook__organization"

    class Meta:
        verbose_name = _("call")
        verbose_name_plural = _("calls")
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["webhook", "event_number"], name="one_call_per_event")]
        indexes = [models.Index(fields=["webhook", "next_try_at"], name="due_calls")]

    def __str__(self) -> str:
        return self.message_id

    @property
    def state(self) -> State:
        return self.State.WAITING if self.next_try_at else self.State.FAILED if self.error else self.State.DELIVERED

    def make(self) -> None:
        body = self.body.encode()
        try:
            headers = signing.signed_headers(unseal(self.webhook.secret).token, self.message_id, body)
            headers["Content-Type"] = "application/json"
            with http.request("POST", self.webhook.address(), body, headers, SECONDS_FOR_A_CALL) as answer:
                answer.check()
        except RemoteError as error:
            pauses = RETRY_MINUTES[self.failures :]
            again = timezone.now() + timedelta(minutes=pauses[0]) if pauses else None
            self._record(error.message, next_try_at=again, failures=self.failures + 1)
            raise RemoteError(error.message) from error  # one refused call does not make a webhook broken
        self._record("", next_try_at=None)

    def _record(self, error: str, **schedule: Any) -> None:
        row = Call.objects.filter(pk=self.pk)
        with transaction.atomic():
            row.update(error=error, tried_at=timezone.now(), tries=models.F("tries") + 1)
            # Someone may have mended the address and asked again, while this try went to the old one.
            (row.filter(next_try_at=self.next_try_at) if error else row).update(**schedule)
