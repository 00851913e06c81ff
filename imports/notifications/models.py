"""An organization's outgoing e-mails, and the notices that wait for a digest."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import Organization, OrganizationOwned
from imports.columns import MessageField
from imports.remotes.work import RemoteWork


class Outbox(RemoteWork):
    """One for each organization, so that a dead mail server takes one worker's place, however many e-mails wait."""

    organization = models.OneToOneField(Organization, models.CASCADE, related_name="+")

    organization_path = "organization"
    failures_until_broken = None  # no e-mail could say so

    def __str__(self) -> str:
        return f"Outbox of organization {self.organization_id}"

    def work(self) -> None:
        from imports.notifications.sending import send_waiting

        send_waiting(self.organization_id)


class Mail(OrganizationOwned):
    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Not delivered")
        KEPT = "kept", _("Only shown here")

    key = models.CharField(max_length=100, unique=True)  # of its occasion, which may be acted on twice
    to = models.EmailField(_("recipient"), blank=True)
    reply_to = models.EmailField(blank=True)
    subject = models.CharField(_("subject"), max_length=200)
    body = models.TextField(_("text"))
    # A link that lets someone in is never stored. It is made for one of these, and put last, when the e-mail is sent.
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    supplier = models.ForeignKey("suppliers.Supplier", models.CASCADE, null=True, related_name="+")
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")  # whose rejected rows go along
    state = models.CharField(_("state"), max_length=10, choices=State, db_index=True)
    error = MessageField(blank=True)
    attempts = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(_("written"), default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("e-mail")
        verbose_name_plural = _("e-mails")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.subject


class Notice(OrganizationOwned):
    """It stays for a while after its digest, so that an event that is acted on twice is told once."""

    key = models.CharField(max_length=100, unique=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text = models.TextField()
    is_sent = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
