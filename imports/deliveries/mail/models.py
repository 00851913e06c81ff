"""Mailboxes, the rules that say whose mail is whose, and the messages that were read."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import OrganizationOwned
from imports.columns import MessageField
from imports.deliveries.name_patterns import check_pattern
from imports.files.models import Upload
from imports.jobs.models import Job
from imports.remotes.addresses import RemoteAddress
from imports.remotes.errors import RemoteError
from imports.remotes.work import LogEntry, RemoteWork
from imports.suppliers.models import Supplier

SECRET_LENGTH = 16
CHECK_EVERY = timedelta(minutes=2)


class Mailbox(OrganizationOwned, RemoteAddress, RemoteWork):
    email = models.EmailField(_("e-mail address"), help_text=_("The address to which suppliers write."))
    take_from = models.DateField(
        _("take mail from"), default=timezone.localdate, help_text=_("Mail that arrived before this day is left alone.")
    )
    checked_by = models.CharField(
        _("server that checks senders"),
        max_length=255,
        blank=True,
        help_text=_(
            "Anyone can forge a sender, so SDM believes one only if your mail server has confirmed it. Enter the name "
            "with which that server signs its checks, such as mx.google.com. A supplier's first mail shows the name."
        ),
    )
    is_paused = models.BooleanField(_("paused"), default=False)
    numbering = models.CharField(max_length=64, blank=True, editable=False)  # what `last_number` is valid for
    last_number = models.PositiveBigIntegerField(default=0, editable=False)

    schemes = ("imaps", "imap")
    workers_fields = (*RemoteWork.workers_fields, "numbering", "last_number")
    retry_seconds = (120, 120, 300, 900)

    class Meta:
        verbose_name = _("mailbox")
        verbose_name_plural = _("mailboxes")
        ordering = ["email", "pk"]

    def __str__(self) -> str:
        return self.email

    def page_url(self) -> str:
        return reverse("admin:mail_mailbox_log", args=[self.pk])

    def work(self) -> None:
        from imports.deliveries.mail.reading import read_new_mail  # it imports these models

        read_new_mail(self)

    def follow_settings(self) -> None:
        if self.is_paused:
            self.plan(None)
        else:
            self.run_soon()

    def next_run(self) -> datetime | None:
        return None if self.is_paused else timezone.now() + CHECK_EVERY

    def retry_at(self, error: RemoteError) -> datetime | None:
        return None if self.is_paused else super().retry_at(error)


class Check(LogEntry):
    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="log")

    organization_path = "mailbox__organization"

    class Meta(LogEntry.Meta):
        verbose_name = _("log entry")
        verbose_name_plural = _("log entries")


class Kind(models.TextChoices):
    SENDER = "sender", _("Mail from")
    RECIPIENT = "recipient", _("Mail to")
    SECRET = "secret", _("Any mail to the secret address")


class Rule(models.Model):
    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="mail_rules")
    kind = models.CharField(max_length=10, choices=Kind)
    address = models.CharField(_("address"), max_length=320)  # in small letters; "@example.com" is a whole domain
    pattern = models.CharField(_("file names"), max_length=200, blank=True, validators=[check_pattern])

    organization_path = "supplier__organization"

    class Meta:
        verbose_name = _("mail rule")
        verbose_name_plural = _("mail rules")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["supplier", "kind", "address", "pattern"], name="one_mail_rule")]

    def __str__(self) -> str:
        return str(self.get_kind_display())


class State(models.TextChoices):
    WAITING = "waiting", _("Waits")
    DELIVERED = "delivered", _("Delivered")
    DISMISSED = "dismissed", _("Dismissed")


class IncomingMail(OrganizationOwned):
    """It outlives its mailbox, so that a mailbox that is added again delivers nothing twice."""

    digest = models.CharField(max_length=64)
    sender = models.CharField(_("sender"), max_length=320, blank=True)
    is_confirmed = models.BooleanField(default=False)  # by the mail server's check
    subject = models.CharField(_("subject"), max_length=500, blank=True)
    text = models.TextField(blank=True)
    sent_at = models.DateTimeField(_("sent"))
    read_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.WAITING)
    reason = MessageField(blank=True)  # why it waits
    # While it waits, only a suggestion.
    supplier = models.ForeignKey(Supplier, models.SET_NULL, null=True, related_name="mails", verbose_name=_("supplier"))
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        ordering = ["-pk"]
        indexes = [models.Index(fields=["organization", "state"])]
        constraints = [models.UniqueConstraint(fields=["organization", "digest"], name="each_mail_once")]

    def __str__(self) -> str:
        return self.subject or str(_("No subject"))

    def get_absolute_url(self) -> str:
        return reverse("admin:mail_incomingmail_change", args=[self.pk])

    @property
    def tone(self) -> str:
        return {"waiting": "review", "delivered": "done"}.get(self.state, "cancelled")


class Attachment(models.Model):
    mail = models.ForeignKey(IncomingMail, models.CASCADE, related_name="attachments")
    upload = models.ForeignKey(Upload, models.PROTECT, related_name="attachments")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    organization_path = "mail__organization"

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.upload.name
