"""Trained classifiers, which of them each job used, and the categories that articles were given."""

from datetime import datetime
from typing import Any, Self

from django.core.files.storage import default_storage
from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import OrganizationOwned
from imports.columns import JSONTextField
from imports.jobs.models import Job
from imports.review.models import Correction
from transformations.classification.assignments import Assignments
from transformations.names import fold


class StoredClassifier(OrganizationOwned):
    """One for each version of an organization's examples."""

    digest = models.CharField(max_length=64)
    categories = JSONTextField(default=list)
    used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "digest"], name="one_classifier_per_digest")]

    def __str__(self) -> str:
        return self.digest

    @property
    def file_name(self) -> str:
        return f"classifiers/{self.organization_id}/{self.digest}.npz"


@receiver(post_delete, sender=StoredClassifier)
def _delete_file(instance: StoredClassifier, **kwargs: Any) -> None:
    default_storage.delete(instance.file_name)


class Lesson(models.Model):
    """What one of a job's steps knew in its first run. Replays and explanations know the same, and no more."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="lessons")
    step = models.CharField(max_length=64)  # its identity
    known_at = models.DateTimeField(default=timezone.now)
    classifier = models.ForeignKey(StoredClassifier, models.SET_NULL, null=True, related_name="lessons")
    summary = JSONTextField(default=dict)  # of the examples and the held-out test; empty until a row needed them

    organization_path = "job__organization"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "step"], name="one_lesson_per_step")]

    def __str__(self) -> str:
        return f"Lesson of job {self.job_id}"


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def beside(self, job: Job, column: str) -> Self:
        """Those of the job's project or list. Another one may have other categories."""
        owner = Q(project=job.project_id or 0) | Q(master_list=job.master_list_id or 0)
        return self.filter(owner, organization=job.organization_id, column=fold(column))

    def standing_at(self, time: datetime) -> Self:
        return self.filter(created_at__lte=time).exclude(correction__undone_at__lte=time)

    def record(self, job: Job, column: str, rows: Assignments, correction: Correction | None = None) -> None:
        if len(rows):
            owners = {f"{name}_id": getattr(job, f"{name}_id") for name in ("organization", *Job.TARGETS)}
            kind = {"is_confirmed": correction is not None, "correction": correction}
            self.create(**owners, **kind, job=job, column=fold(column), packed=rows.pack(job.pk))


class Assignment(OrganizationOwned):
    """The articles that one correction confirmed, or that one job placed unasked. It outlasts that job."""

    project = models.ForeignKey("jobs.Project", models.CASCADE, null=True, related_name="+")
    master_list = models.ForeignKey("masterdata.MasterDataList", models.CASCADE, null=True, related_name="+")
    supplier = models.ForeignKey("suppliers.Supplier", models.CASCADE, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    correction = models.ForeignKey(Correction, models.SET_NULL, null=True, related_name="assignments")
    column = models.TextField()
    is_confirmed = models.BooleanField()
    packed = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        verbose_name = _("remembered category")
        verbose_name_plural = _("remembered categories")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Categories from job {self.job_id}"


@receiver(pre_delete, sender=Correction)
def _forget_undone(instance: Correction, **kwargs: Any) -> None:
    """Without its correction it would count again."""
    if instance.undone_at:
        instance.assignments.all().delete()
