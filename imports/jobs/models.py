"""Jobs and their events. A job's row is the truth about it, and only transitions.py changes its status."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import OrganizationOwned
from imports.columns import JSONTextField, JSONWithMessagesField, MessageField
from imports.files.models import Upload
from imports.jobs.requests import KINDS, JobRequest, Request, kind_choices, kinds_with
from imports.jobs.waking import Due, WakeUp

RUN_JOB = "sdm.run_job"
REACT = "sdm.react"


class Status(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    REVIEW = "review", _("Needs review")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = (Status.QUEUED, Status.RUNNING)
COUNTED_BY = ("created_at", "kind", "is_settled", "id")
UNSETTLED = models.Q(status=Status.FAILED, is_settled=False)


class Blame(models.TextChoices):
    """What was at fault when a job failed."""

    FILE = "file"
    SYSTEM = "system"


class Channel(models.TextChoices):
    ADMIN = "admin", _("Upload")
    DEMO = "demo", _("Example")
    API = "api", _("API")
    SFTP = "sftp", _("SFTP")
    LINK = "link", _("Supplier's link")
    FETCH = "fetch", _("Scheduled source")
    MAIL = "mail", _("E-mail")


def channel_choices() -> list[tuple[str, Any]]:
    """A function, so that a new channel needs no migration."""
    return Channel.choices


class Publication(models.TextChoices):
    """What became of a result that was meant to go live."""

    PUBLISHED = "published", _("Published")
    HELD = "held", _("Held")
    SCHEDULED = "scheduled", _("Scheduled")  # it is checked, and runs again on its day
    SUPERSEDED = "superseded", _("Superseded")


def _optional(to: str, related_name: str, **options: Any) -> models.ForeignKey:
    return models.ForeignKey(to, null=True, blank=True, on_delete=models.SET_NULL, related_name=related_name, **options)


class Job(OrganizationOwned, Due):
    # What was asked for.
    kind = models.CharField(max_length=20, choices=kind_choices)
    request_json = JSONTextField(default=dict)
    channel = models.CharField(max_length=10, choices=channel_choices, default=Channel.ADMIN)
    created_by = _optional(settings.AUTH_USER_MODEL, "submitted_jobs")
    created_at = models.DateTimeField(_("submitted"), default=timezone.now, db_index=True)
    retry_of = _optional("self", "retries")
    # The job that this one is about, as an explanation is.
    subject = models.ForeignKey("self", null=True, blank=True, on_delete=models.CASCADE, related_name="follow_ups")

    # Frozen on submission, so that later edits change neither the job nor its history.
    name = models.CharField(_("file"), max_length=255)
    plan = JSONTextField(default=dict)  # a Plan
    target_name = models.CharField(_("project"), max_length=200, blank=True)
    # What it is listed under. Its kind sets one of these, or a supplier with its project.
    TARGETS = ("project", "master_list", "supplier")
    project = _optional("jobs.Project", "jobs", verbose_name=_("project"))
    master_list = _optional("masterdata.MasterDataList", "jobs", verbose_name=_("list"))
    supplier = _optional("suppliers.Supplier", "jobs", verbose_name=_("supplier"))
    goes_live_on = models.DateField(_("goes live on"), null=True, blank=True)

    # Its life cycle. These never change by save(). A queued job without `due_at` waits for another; see queueing.py.
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    attempt_id = models.CharField(max_length=64, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    heartbeat_at = models.DateTimeField(null=True, blank=True, db_index=True)  # until the attempt is cleared up
    progress = models.FloatField(default=0)
    progress_label = MessageField(blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    closed_by = _optional(settings.AUTH_USER_MODEL, "closed_jobs")  # who cancelled or accepted it
    closed_at = models.DateTimeField(null=True, blank=True)

    # What came of it. The counts repeat the report's, so that lists need not load reports.
    fault = models.CharField(max_length=10, choices=Blame, blank=True)
    error = MessageField(blank=True)
    error_code = models.CharField(max_length=100, blank=True)  # of the error's innermost cause
    report = JSONWithMessagesField(default=dict, blank=True)
    results_folder = models.CharField(max_length=200, blank=True)
    rows_read = models.PositiveBigIntegerField(null=True, blank=True)
    rows_output = models.PositiveBigIntegerField(null=True, blank=True)
    rows_rejected = models.PositiveBigIntegerField(null=True, blank=True)
    rows_filtered = models.PositiveBigIntegerField(null=True, blank=True)
    publication = models.CharField(max_length=10, choices=Publication, blank=True)
    changes_waiting = models.PositiveBigIntegerField(default=0)  # articles that guards hold, and nobody has declined
    has_unknown_values = models.BooleanField(default=False)
    has_questions = models.BooleanField(default=False)
    is_settled = models.BooleanField(default=False)  # of a failure (see failures.py), or a supplier's rejected rows

    BULKY = ("request_json", "plan", "report")
    wake_up_needs = ("kind",)

    class Meta:
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        ordering = ["-pk"]
        indexes = [
            # Each holds all that the home page counts by, so it reads no job's row: one for members, one for all.
            models.Index(fields=["organization", "status", *COUNTED_BY], name="job_lines"),
            models.Index(fields=["status", *COUNTED_BY, "organization"], name="job_counts"),
            models.Index(fields=["organization", "started_at"], name="job_turns"),
            models.Index(fields=["master_list", "kind", "id"], name="job_deliveries"),
            models.Index(
                fields=["organization", "status", "has_unknown_values", "closed_at", "master_list", *COUNTED_BY],
                condition=models.Q(has_unknown_values=True),
                name="job_unknown_values",
            ),
        ]

    def __str__(self) -> str:
        return _("Job {number}: {name}").format(number=self.pk, name=self.name)

    def get_absolute_url(self) -> str:
        return reverse("admin:jobs_job_change", args=[self.pk])

    def wake_up(self) -> WakeUp:
        return WakeUp(RUN_JOB, self.pk, KINDS[self.kind].queue)

    @cached_property
    def request(self) -> JobRequest:
        return KINDS[self.kind].model_validate(self.request_json)

    def request_as(self, kind: type[Request]) -> Request:
        return kind.model_validate(self.request_json)

    @property
    def uploads(self) -> list[Upload]:
        return [entry.upload for entry in self.inputs.select_related("upload")]

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def is_held(self) -> bool:
        return self.status == Status.REVIEW and self.publication == Publication.HELD

    @property
    def is_scheduled(self) -> bool:
        return self.status == Status.REVIEW and self.publication == Publication.SCHEDULED

    def status_with(self, rejected: int | None) -> Status:
        """Of a job that has run. Accepting it settles its rejected rows, and nothing else."""
        is_unsettled = self.closed_at is None and (rejected or self.corrections.waiting().exists())
        waits = is_unsettled or self.is_held or self.is_scheduled or self.changes_waiting
        return Status.REVIEW if waits else Status.DONE

    def is_being_corrected(self) -> bool:
        replays = self.follow_ups.filter(kind__in=kinds_with(replaces_subjects_result=True))
        return replays.filter(status__in=UNFINISHED).exists()

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.started_at and self.finished_at else None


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


class EventType(models.TextChoices):
    """What people and their programs can be told of."""

    JOB_DONE = "job.done", _("A job is done")
    JOB_REVIEW = "job.review", _("A job needs review")
    JOB_FAILED = "job.failed", _("A job has failed")
    VERSION_PUBLISHED = "version.published", _("The live version of a list or supplier has changed")
    SUPPLIER_OVERDUE = "supplier.overdue", _("A supplier is overdue")


class Event(models.Model):
    """Something that has happened, written in the same transaction: a job's transition, or what has no `job`."""

    organization = models.ForeignKey("accounts.Organization", on_delete=models.CASCADE, related_name="+")
    type = models.CharField(max_length=30, blank=True)  # an EventType, or empty for a transition that is no news
    supplier = _optional("suppliers.Supplier", "events")  # of one without a job
    details = JSONTextField(default=dict, blank=True)  # likewise; as they were at that time
    job = models.ForeignKey(Job, null=True, on_delete=models.CASCADE, related_name="events")
    previous = models.CharField(max_length=10, choices=Status, blank=True)  # empty on submission
    status = models.CharField(max_length=10, choices=Status, blank=True)
    publication = models.CharField(max_length=10, choices=Publication, blank=True)  # only if it changed just then
    created_at = models.DateTimeField(default=timezone.now)

    organization_path = "organization"

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Job {self.job_id}: {self.status}" if self.job_id else self.type

    @property
    def is_ending(self) -> bool:
        return self.previous in UNFINISHED and self.status not in UNFINISHED


class Reaction(Due):
    """What one subscriber still has to do about an event; see events.py."""

    event = models.ForeignKey(Event, on_delete=models.CASCADE, related_name="reactions")
    subscriber = models.CharField(max_length=100)

    organization_path = "event__organization"

    def __str__(self) -> str:
        return self.subscriber

    def wake_up(self) -> WakeUp:
        return WakeUp(REACT, self.pk)


class Worker(models.Model):
    """A worker that is connected to the broker. It keeps its own row fresh; see worker/presence.py."""

    name = models.CharField(max_length=64, primary_key=True)
    queue = models.CharField(max_length=20)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
