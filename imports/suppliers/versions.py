"""The versions of a supplier's articles, and which of them was live when."""

from contextlib import ExitStack
from datetime import datetime, timedelta
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.columns import JSONTextField
from imports.jobs.models import Job
from imports.masterdata.versioned import Version
from transformations import Refusal
from transformations.catalogue.version import ArticleVersion
from transformations.messages.message import Message
from transformations.table.reference import Reference, References
from transformations.table.supplied import LIVE, SUPPLIED

CHANGES_KEPT = timedelta(days=90)  # so far back, retention leaves what is needed to tell what has changed since


class SupplierVersion(Version):
    class Cause(models.TextChoices):
        DELIVERY = "delivery"
        CORRECTION = "correction"
        APPROVAL = "approval"
        RECOMPUTATION = "recomputation"

    supplier = models.ForeignKey("suppliers.Supplier", models.CASCADE, related_name="versions")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="article_versions")
    cause = models.CharField(max_length=20, choices=Cause, default=Cause.DELIVERY)
    # What the job `submission` found live. An approval hands both on, so that this job can still be corrected.
    base = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    holds_changes_of = models.ManyToManyField(Job, related_name="holding_versions")
    key = JSONTextField(default=list)  # the project's, at that time
    made_with = models.CharField(max_length=64, blank=True)  # see freshness.py

    owner_field = "supplier"
    organization_path = "supplier__organization"

    class Meta:
        verbose_name = _("version")
        verbose_name_plural = _("versions")
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["supplier", "number"], name="unique_supplier_version_number")]

    def references(self, files: ExitStack) -> References:
        """What an update is laid over and checked against. They can be read until `files` closes."""
        names = {SUPPLIED: "supplied", LIVE: "version"}
        return {name: Reference.stored(files.enter_context(self.open(file))) for name, file in names.items()}

    def articles(self) -> ArticleVersion:
        """Reads all of its files. A page opens the one that it needs."""
        return ArticleVersion.load(self.open)


class LivePeriod(models.Model):
    """It lasts until the supplier's next one. Its version is empty once retention has deleted that."""

    supplier = models.ForeignKey("suppliers.Supplier", models.CASCADE, related_name="live_periods")
    version = models.ForeignKey(SupplierVersion, models.SET_NULL, null=True, related_name="live_periods")
    since = models.DateTimeField(default=timezone.now)

    organization_path = "supplier__organization"

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["supplier", "since"], name="live_periods")]

    def __str__(self) -> str:
        return f"Version {self.version_id} since {self.since}"


def version_of(job: Job) -> SupplierVersion | None:
    """What a delivery, as last corrected, or a recomputation made or would make. An approval makes its own."""
    own = (each for each in job.article_versions.all() if each.cause != SupplierVersion.Cause.APPROVAL)
    return max(own, key=lambda version: version.pk, default=None)


def base_of(job: Job) -> SupplierVersion | None:
    """The version that a finished job found live. Raises Refusal if it is gone."""
    if job.report["articles"]["is_first"]:
        return None
    if (version := version_of(job)) is None or version.base is None:
        raise Refusal(Message("base_version_deleted"))
    return version.base


def version_live_at(supplier: Any, time: datetime) -> SupplierVersion | None:
    """None before its first delivery. Raises SupplierVersion.DoesNotExist if retention has deleted it."""
    period = LivePeriod.objects.filter(supplier=supplier, since__lte=time).select_related("version").last()
    if period and period.version is None:
        raise SupplierVersion.DoesNotExist
    return period.version if period else None


def needed_versions(supplier: Any) -> Q:
    periods, start = LivePeriod.objects.filter(supplier=supplier), timezone.now() - CHANGES_KEPT
    first = periods.filter(since__lte=start).values_list("pk", flat=True).last() or 0
    recent = periods.filter(pk__gte=first).exclude(version=None)
    correctable = SupplierVersion.objects.filter(Q(pk=supplier.live_id) | Q(number=None), supplier=supplier)
    return Q(pk__in=recent.values("version")) | Q(pk__in=correctable.exclude(base=None).values("base"))
