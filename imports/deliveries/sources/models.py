"""A source, what it has seen on its server, and its log."""

from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.columns import JSONTextField
from imports.deliveries.name_patterns import check_pattern
from imports.deliveries.sources import schedules
from imports.jobs.models import Job
from imports.remotes.addresses import RemoteAddress
from imports.remotes.errors import RemoteError
from imports.remotes.work import LogEntry, RemoteWork
from imports.suppliers.models import Supplier


class Source(RemoteAddress, RemoteWork):
    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="sources", verbose_name=_("supplier"))
    pattern = models.CharField(
        _("file names"),
        max_length=200,
        blank=True,
        validators=[check_pattern],
        help_text=_("Which of a folder's files to take, such as prices*.csv. Empty takes all."),
    )
    take_from = models.DateField(
        _("take files from"), null=True, blank=True, help_text=_("A folder's files from before this day are left out.")
    )
    schedule = models.CharField(
        _("cron expression"),
        max_length=100,
        blank=True,
        validators=[schedules.check_schedule],
        help_text=_("Minute, hour, day, month and weekday, such as “30 6,18 * * *”."),
    )
    is_paused = models.BooleanField(_("paused"), default=False, help_text=_("“Fetch now” still works."))

    organization_path = "supplier__organization"
    schemes = ("https", "http", "sftp", "ftps", "ftp")

    class Meta:
        verbose_name = _("source")
        verbose_name_plural = _("sources")
        ordering = ["supplier__name", "pk"]

    def __str__(self) -> str:
        return f"{self.supplier}: {urlsplit(self.url).hostname}"

    def clean(self) -> None:
        for name in ("pattern", "take_from"):
            if self.is_on_web and getattr(self, name):
                raise ValidationError({name: _("A web address is one file. This is only for folders on FTP or SFTP.")})

    @property
    def is_on_web(self) -> bool:
        return self.url.startswith("http")

    @property
    def schedule_in_words(self) -> str:
        return schedules.in_words(self.schedule)

    def page_url(self) -> str:
        return reverse("admin:suppliers_supplier_sources", args=[self.supplier_id])

    def work(self) -> None:
        from imports.deliveries.sources.fetching import fetch  # it imports these models

        fetch(self)

    def follow_settings(self) -> None:
        """Call it after saving. Whoever has mended a source wants to see at once whether that helped."""
        if (self.error or self.is_busy) and not self.is_paused:
            self.run_soon()
        else:
            self.plan(None if self.is_paused else self.next_run())

    def next_run(self) -> datetime | None:
        if self.seen.exclude(noticed_at=None).exists():
            return timezone.now() + timedelta(seconds=settings.SDM_SOURCE_SETTLE_SECONDS)
        return self._scheduled()

    def retry_at(self, error: RemoteError) -> datetime | None:
        is_hopeless = error.is_lasting or self.is_paused or self.failures > len(self.retry_seconds)
        return min(filter(None, [self._scheduled(), None if is_hopeless else super().retry_at(error)]), default=None)

    def _scheduled(self) -> datetime | None:
        return None if self.is_paused else schedules.next_time(self.schedule)


class SeenFile(models.Model):
    """A file on the server: as it was when it was last taken, and as it looked while it might still be written."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="seen")
    path = models.TextField()
    stamp = JSONTextField(default=list)  # its size and time, or HTTP's validators
    sha256 = models.CharField(max_length=64, blank=True)
    turn = models.PositiveBigIntegerField(default=0)  # counts up with each file that the source delivers
    look = JSONTextField(default=list)
    noticed_at = models.DateTimeField(null=True)  # since when it looks like that

    organization_path = "source__supplier__organization"

    def __str__(self) -> str:
        return self.path

    @property
    def has_settled(self) -> bool:
        pause = timedelta(seconds=settings.SDM_SOURCE_SETTLE_SECONDS)
        return self.noticed_at is not None and self.noticed_at + pause <= timezone.now()

    def watch(self, look: list[Any]) -> None:
        self.look, self.noticed_at = look, timezone.now()
        self.save()

    def close(self, stamp: list[Any]) -> None:
        """It needs nothing more until its stamp changes."""
        self.stamp, self.look, self.noticed_at = stamp, [], None
        self.save()


class Fetch(LogEntry):
    source = models.ForeignKey(Source, models.CASCADE, related_name="log")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    organization_path = "source__supplier__organization"

    class Meta(LogEntry.Meta):
        verbose_name = _("log entry")
        verbose_name_plural = _("log entries")
