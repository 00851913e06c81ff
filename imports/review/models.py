"""Corrections: a log of what people decided about a job's rejected rows. Nothing in it is ever overwritten."""

from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.columns import JSONTextField, JSONWithMessagesField
from transformations.table.row_set import RowSet


class CorrectionQuerySet(models.QuerySet["Correction"]):
    def standing(self) -> Self:
        return self.filter(undone_at=None)

    def waiting(self) -> Self:
        """Those that the output does not reflect yet: new, or undone after they were applied."""
        return self.filter(Q(undone_at=None, is_applied=False) | Q(undone_at__isnull=False, is_applied=True))


class Correction(models.Model):
    """A new value for one cell of some rows, or the dropping of some rows."""

    job = models.ForeignKey("jobs.Job", on_delete=models.CASCADE, related_name="corrections")
    # The rows are settled when the person decides, so a later result never widens "all with this value".
    packed_rows = models.BinaryField()
    row_count = models.PositiveBigIntegerField()
    place = JSONWithMessagesField(default=str)  # the one row, or the cause of dropped rows

    step = models.IntegerField(null=True)  # with `column`, the cell; none for a drop
    column = JSONTextField(default=str)
    supplied = JSONTextField(default=str)
    value = JSONTextField(default=str)
    is_remembered = models.BooleanField(default=False)
    by_supplier = models.BooleanField(default=False)

    is_applied = models.BooleanField(default=False)  # in the job's present result
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    undone_at = models.DateTimeField(null=True)

    objects = CorrectionQuerySet.as_manager()
    organization_path = "job__organization"

    class Meta:
        verbose_name = gettext_lazy("correction")
        verbose_name_plural = gettext_lazy("corrections")
        app_label = "jobs"  # where its table has always been
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Correction {self.pk} of job {self.job_id}"

    @cached_property
    def rows(self) -> RowSet:
        return RowSet.unpack(self.packed_rows)

    @property
    def is_drop(self) -> bool:
        return self.step is None

    @property
    def is_waiting(self) -> bool:
        return self.is_applied == (self.undone_at is not None)

    @property
    def author(self) -> str:
        return _("The supplier") if self.by_supplier else str(self.created_by or _("A former user"))

    def is_at(self, step: int, column: str | None) -> bool:
        return (self.step, self.column) == (step, column)
