"""Destinations, the files that wait to be sent to them, and their logs."""

import json
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import OrganizationOwned
from imports.columns import JSONTextField
from imports.destinations import file_names
from imports.files import storage
from imports.files.models import OutputFormat
from imports.jobs.models import Job
from imports.masterdata.models import MasterDataList
from imports.projects.models import Project
from imports.remotes.addresses import RemoteAddress
from imports.remotes.work import LogEntry, RemoteWork

LONGEST_BURST = timedelta(minutes=10)  # after which a file is written although the changes go on
PAUSE_BETWEEN_WHOLE_FILES = 5  # minutes


class Content(models.TextChoices):
    WHOLE = "whole", _("Everything that is live")
    CHANGES = "changes", _("Only the changes")
    JOBS = "jobs", _("The output of each job, for a project without suppliers")


def _optional(to: type[models.Model], on_delete: Any, name: Any) -> Any:
    return models.ForeignKey(to, on_delete, null=True, blank=True, related_name="destinations", verbose_name=name)


class Destination(OrganizationOwned, RemoteAddress, RemoteWork):
    name = models.CharField(_("name"), max_length=200)
    project = _optional(Project, models.CASCADE, _("project"))
    master_list = _optional(MasterDataList, models.CASCADE, _("list"))
    content = models.CharField(_("content"), max_length=10, choices=Content, default=Content.WHOLE)
    output_format = _optional(OutputFormat, models.PROTECT, _("output format"))
    file_type = models.CharField(max_length=10, default="csv")  # without an output format
    file_name = models.CharField(_("file name"), max_length=100, blank=True, validators=[file_names.check_pattern])
    endpoint = models.CharField(_("S3 server"), max_length=500, blank=True)
    region = models.CharField(
        _("S3 region"),
        max_length=40,
        blank=True,
        validators=[RegexValidator(r"\A[a-z0-9-]+\Z", _("Give a region's code, such as eu-central-1."))],
    )
    pause_minutes = models.PositiveSmallIntegerField(
        _("minutes between files"), null=True, blank=True, validators=[MaxValueValidator(7 * 24 * 60)]
    )
    is_paused = models.BooleanField(_("paused"), default=False)

    # These are written only under the row's lock.
    changed_from = models.DateTimeField(null=True, editable=False)  # the first change that is in no file yet
    changed_at = models.DateTimeField(null=True, editable=False)  # and the last
    is_urgent = models.BooleanField(default=False, editable=False)
    wants_everything = models.BooleanField(default=False, editable=False)
    writer = models.ForeignKey(Job, models.SET_NULL, null=True, editable=False, related_name="+")
    receiver_json = JSONTextField(default=dict, editable=False)  # a Receiver
    last_number = models.PositiveBigIntegerField(default=0, editable=False)
    written_at = models.DateTimeField(null=True, editable=False)
    sent_at = models.DateTimeField(_("last sent"), null=True, editable=False)

    schemes = ("sftp", "s3", "https", "http")
    retry_seconds = (15, 60, 300, 900, 3600)
    failures_until_broken = 4
    workers_fields = (
        *RemoteWork.workers_fields,
        *("changed_from", "changed_at", "is_urgent", "wants_everything", "writer", "receiver_json"),
        *("last_number", "written_at", "sent_at"),
    )

    class Meta:
        verbose_name = _("destination")
        verbose_name_plural = _("destinations")
        ordering = ["organization__name", "name"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_destination_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:destinations_destination_log", args=[self.pk])

    page_url = get_absolute_url

    def clean(self) -> None:
        from imports.destinations.checks import check

        check(self)

    def work(self) -> None:
        from imports.destinations.sending import advance

        advance(self)

    def follow_settings(self) -> None:
        """Whoever has set it up or mended it sees at once whether it works."""
        from imports.destinations.asking import send_now

        if not self.is_paused:
            send_now(self)

    def next_run(self) -> datetime | None:
        if self.is_paused:
            return None
        return timezone.now() if self.pushes.exists() else self.ready_at

    @property
    def folder(self) -> str:
        return f"destinations/{self.pk}"

    @property
    def output(self) -> dict[str, Any]:
        """As in a plan."""
        plain: dict[str, Any] = {
            "name": "records" if self.master_list_id else "articles",
            "file_type": self.file_type,
            "params": {},
        }
        return dict(self.output_format.as_json() if self.output_format else plain)

    @property
    def name_pattern(self) -> str:
        usual = self.output["name"] + ("" if self.content == Content.WHOLE else f"-{file_names.NUMBER}")
        return self.file_name or usual

    @property
    def written_as(self) -> str:
        """If this changes, the earlier files went elsewhere or looked different, and are nothing to build on."""
        return sha256(json.dumps([self.url, self.endpoint, self.name_pattern, self.output]).encode()).hexdigest()

    @property
    def ready_at(self) -> datetime | None:
        """When the changes are to be written: a burst of them makes one file."""
        if not (self.changed_from and self.changed_at) or self.is_urgent:
            return self.changed_at
        quiet = self.changed_at + timedelta(seconds=settings.SDM_PUSH_QUIET_SECONDS)
        usual = PAUSE_BETWEEN_WHOLE_FILES if self.content == Content.WHOLE else 0
        pause = timedelta(minutes=usual if self.pause_minutes is None else self.pause_minutes)
        ready = min(quiet, self.changed_from + LONGEST_BURST)
        return max(ready, self.written_at + pause) if self.written_at else ready

    def store(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)
        self.save(update_fields=list(values))

    def add_push(self, **fields: Any) -> "Push":
        self.store(last_number=self.last_number + 1)
        return self.pushes.create(number=self.last_number, **fields)


@receiver(post_delete, sender=Destination)
def _delete_files(instance: Destination, **kwargs: Any) -> None:
    transaction.on_commit(partial(storage.delete_folder, instance.folder))


class Push(models.Model):
    """A file that has not been confirmed yet. Only the one with the lowest number is ever sent."""

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="pushes")
    number = models.PositiveBigIntegerField()
    key = models.UUIDField(default=uuid4)  # by which a receiver can tell a repeat
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="pushes")  # whose output it is
    folder = models.CharField(max_length=200, blank=True)  # empty until it is written
    name = models.CharField(max_length=255, blank=True)
    rows = models.PositiveBigIntegerField(default=0)
    was_tried = models.BooleanField(default=False)

    organization_path = "destination__organization"

    class Meta:
        verbose_name = _("waiting file")
        verbose_name_plural = _("waiting files")
        ordering = ["number"]

    def __str__(self) -> str:
        return self.name


class DestinationEntry(LogEntry):
    destination = models.ForeignKey(Destination, models.CASCADE, related_name="log")

    organization_path = "destination__organization"

    class Meta(LogEntry.Meta):
        verbose_name = _("log entry")
        verbose_name_plural = _("log entries")
