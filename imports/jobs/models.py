"""Projects with their steps, and jobs. A job's row is the truth about it; the broker only wakes a worker."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from imports.accounts.models import OrganizationOwned
from imports.columns import JSONTextField
from imports.configuration.configured import Configured
from imports.files.models import InputFormat, OutputFormat, Upload
from imports.masterdata import publishing
from imports.masterdata.models import ListVersion, MasterDataList
from imports.review.models import Correction
from transformations.options.steps import STEP_TYPES


class Project(OrganizationOwned):
    name = models.CharField(max_length=200)
    output_formats = models.ManyToManyField(
        OutputFormat,
        blank=True,
        help_text="Every job offers CSV and Excel. Define other files under Files > Output formats.",
    )

    class Meta:
        ordering = ["organization__name", "name"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_project_name")]

    def __str__(self) -> str:
        return self.name


def check_same_organization(organization_id: int, field: str, *rows: OrganizationOwned | None) -> None:
    """A user may belong to several organizations, but what they put together must come from one."""
    for row in rows:
        if row and row.organization_id != organization_id:
            raise ValidationError({field: f"“{row}” belongs to another organization."})


class Step(Configured):
    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="steps")
    position = models.PositiveIntegerField(default=0)
    type = models.CharField(
        max_length=20,
        choices={name: name.capitalize() for name in STEP_TYPES},
        help_text="Mapping chooses and renames columns. Normalization cleans and checks values. "
        "Extraction takes new columns out of free text.",
    )

    organization_path = "project__organization"
    option_models = STEP_TYPES
    type_field = "type"

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.get_type_display()

    def as_json(self) -> dict[str, Any]:
        return {"type": self.type, **self.params}


class Kind(models.TextChoices):
    """What a job is for. Each kind's behaviour is in kinds.py."""

    PROJECT = "project", "Project"
    LIST_IMPORT = "list_import", "List import"
    DRY_RUN = "dry_run", "Dry run"
    PROJECT_DRY_RUN = "project_dry_run", "Dry run of a format or project"
    WIZARD = "wizard", "File Format wizard"
    REPLAY = "replay", "Applying corrections"
    FIX_PREVIEW = "fix_preview", "Preview of a fix"
    EXPLANATION = "explanation", "Explanation of a row"


# These show their result on the page that started them, stay out of the list of jobs, and expire.
SHORT_LIVED = (Kind.DRY_RUN, Kind.PROJECT_DRY_RUN, Kind.WIZARD, Kind.REPLAY, Kind.FIX_PREVIEW, Kind.EXPLANATION)


class Status(models.TextChoices):
    QUEUED = "queued", "Queued"
    RUNNING = "running", "Running"
    REVIEW = "review", "Needs review"
    DONE = "done", "Done"
    FAILED = "failed", "Failed"
    CANCELLED = "cancelled", "Cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


class Fault(models.TextChoices):
    FILE = "file"
    SYSTEM = "system"


class Source(models.TextChoices):
    ADMIN = "admin", "Upload"
    DEMO = "demo", "Example"
    API = "api", "API"
    SFTP = "sftp", "SFTP"


class Publication(models.TextChoices):
    """What became of a list import's version."""

    PUBLISHED = "published"
    HELD = "held"
    SUPERSEDED = "superseded"


class FormatChoice(models.TextChoices):
    AUTOMATIC = "automatic"
    CHOSEN = "chosen"
    NONE = "none"
    ONE_OFF = "one_off"  # an unsaved format, in the job's draft


def _person(related_name: str) -> models.ForeignKey:
    return models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL, related_name=related_name
    )


class Job(OrganizationOwned):
    # What was asked for. A retry asks for the same again.
    REQUEST_FIELDS = ("organization", "kind", "project", "format_choice", "input_format", "master_list", "draft")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.PROJECT)
    project = models.ForeignKey(Project, null=True, blank=True, on_delete=models.SET_NULL, related_name="jobs")
    format_choice = models.CharField(max_length=10, choices=FormatChoice, default=FormatChoice.AUTOMATIC)
    input_format = models.ForeignKey(InputFormat, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    master_list = models.ForeignKey(
        MasterDataList, verbose_name="list", null=True, blank=True, on_delete=models.SET_NULL, related_name="jobs"
    )
    draft = JSONTextField(default=dict, blank=True)  # the unsaved configuration that the job runs with

    # Frozen on submission, so that later edits change neither the job nor its history.
    name = models.CharField("file", max_length=255)
    target_name = models.CharField("project", max_length=200, blank=True)
    plan = JSONTextField(default=dict)
    list_rules = JSONTextField(default=dict, blank=True)
    fingerprint = models.CharField(max_length=64, blank=True)  # the list's
    source = models.CharField(max_length=10, choices=Source, default=Source.ADMIN)
    created_by = _person("submitted_jobs")
    created_at = models.DateTimeField("submitted", default=timezone.now, db_index=True)
    idempotency_key = models.CharField(max_length=255, blank=True)  # an API client's name for its request
    request_digest = models.CharField(max_length=64, blank=True)  # of what was sent under that key
    retry_of = models.ForeignKey("self", null=True, blank=True, on_delete=models.SET_NULL, related_name="retries")
    # The job that a replay, a preview of a fix or an explanation is about.
    subject = models.ForeignKey("self", null=True, blank=True, on_delete=models.CASCADE, related_name="errands")

    # Its life cycle. These change only by conditional updates, never by save().
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    sent_at = models.DateTimeField(default=timezone.now, null=True, blank=True)  # see queueing.py
    attempts = models.PositiveSmallIntegerField(default=0)
    attempt_id = models.CharField(max_length=64, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    heartbeat_at = models.DateTimeField(null=True, blank=True, db_index=True)  # until the attempt is cleared up
    progress = models.FloatField(default=0)
    progress_label = models.TextField(blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    closed_by = _person("closed_jobs")  # who cancelled or accepted it
    closed_at = models.DateTimeField(null=True, blank=True)

    # What came of it. The counts repeat the report's, so that lists need not load reports.
    fault = models.CharField(max_length=10, choices=Fault, blank=True)
    error = models.TextField(blank=True)
    report = JSONTextField(default=dict, blank=True)
    results_folder = models.CharField(max_length=200, blank=True)
    rows_read = models.PositiveBigIntegerField(null=True, blank=True)
    rows_output = models.PositiveBigIntegerField(null=True, blank=True)
    rows_rejected = models.PositiveBigIntegerField(null=True, blank=True)
    rows_filtered = models.PositiveBigIntegerField(null=True, blank=True)
    publication = models.CharField(max_length=10, choices=Publication, blank=True)
    version = models.OneToOneField(ListVersion, null=True, blank=True, on_delete=models.SET_NULL, related_name="job")

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["organization", "created_by", "idempotency_key"],
                condition=~models.Q(idempotency_key=""),
                name="one_job_per_idempotency_key",
            )
        ]

    def __str__(self) -> str:
        return f"Job {self.pk}: {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("admin:jobs_job_change", args=[self.pk])

    @property
    def uploads(self) -> list[Upload]:
        return [entry.upload for entry in self.inputs.select_related("upload")]

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def is_replaying(self) -> bool:
        return self.errands.filter(kind=Kind.REPLAY, status__in=UNFINISHED).exists()

    @property
    def is_held(self) -> bool:
        return self.status == Status.REVIEW and self.publication == Publication.HELD

    @property
    def lacks_format(self) -> bool:
        """Whether a project's file was read or refused without an input format, and is of a kind that can have one."""
        was_tried = self.results_folder or self.report.get("file_type")
        return bool(self.kind == Kind.PROJECT and was_tried and not self.report.get("format"))

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.started_at and self.finished_at else None

    @transaction.atomic
    def cancel(self, user: Any) -> None:
        """Takes effect at once. A worker that is running the job notices at its next heartbeat."""
        if self.is_held and self._close(user, [Status.REVIEW], status=Status.CANCELLED):
            publishing.discard(ListVersion.objects.filter(job=self))
            self.version = None
        elif not self._close(user, UNFINISHED, status=Status.CANCELLED, finished_at=timezone.now()):
            raise ValidationError("This job has already finished, so it cannot be cancelled.")

    @transaction.atomic
    def close_review(self, user: Any) -> None:
        Job.objects.select_for_update().only("pk").get(pk=self.pk)  # so that no correction slips in
        if self.is_replaying or Correction.objects.filter(job=self).waiting().exists():
            raise ValidationError("Some corrections are not in the output yet. Apply them, or undo them, first.")
        if not self._close(user, [Status.REVIEW], status=Status.DONE):
            raise ValidationError("This job is not waiting for review.")

    def _close(self, user: Any, expected: Any, **changes: Any) -> bool:
        row = Job.objects.filter(pk=self.pk, status__in=expected)
        changed = row.update(closed_by=user, closed_at=timezone.now(), **changes)
        self.refresh_from_db()
        return bool(changed)


class JobInput(models.Model):
    """One of a job's files. A retry shares the uploads of the job that it repeats."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="inputs")
    upload = models.ForeignKey(Upload, on_delete=models.PROTECT, related_name="inputs")
    position = models.PositiveSmallIntegerField()

    organization_path = "job__organization"

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return str(self.upload)


class Worker(models.Model):
    """A worker that is connected to the broker. It keeps its own row fresh; see presence.py."""

    name = models.CharField(max_length=64, primary_key=True)
    queue = models.CharField(max_length=20)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
