"""Suppliers, with their own formats and steps, and what people have decided about their changes."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.accounts.access import Ability, may
from imports.columns import JSONTextField
from imports.configuration.configured import checking
from imports.configuration.guards import check_guards, overridden
from imports.configuration.ownership import check_same_organization
from imports.configuration.steps import OrderedStep
from imports.files.models import InputFormat
from imports.jobs.models import Job
from imports.jobs.waking import Due, WakeUp
from imports.masterdata.versioned import Versioned, delete_files
from imports.projects.models import Project
from imports.suppliers.versions import LivePeriod, SupplierVersion, needed_versions
from transformations import Plan
from transformations.suggest.mapped import pairs_in_step
from transformations.suggest.mappings import Pair

GO_LIVE = "sdm.go_live"


class Mode(models.TextChoices):
    REPLACE = "replace", _("Whole: a delivery has all of the supplier's articles")
    UPSERT = "upsert", _("Update: a delivery changes only the rows and columns that it has")


class Supplier(Versioned):
    name = models.CharField(_("name"), max_length=200)
    project = models.ForeignKey(Project, models.PROTECT, related_name="suppliers", verbose_name=_("project"))
    email = models.EmailField(_("e-mail address"), blank=True)
    gets_rejected_rows = models.BooleanField(_("e-mail the supplier its rejected rows"), default=False)
    gets_reminders = models.BooleanField(_("remind the supplier when a file is overdue"), default=False)
    contact = models.TextField(_("contact"), blank=True, max_length=2000)
    language = models.CharField(
        _("language"),
        max_length=10,
        default="en",
        validators=[RegexValidator(r"\A[a-z]{2,3}(-[A-Za-z]{2,4})?\Z", _("Give a language's code, such as en or de."))],
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("owner")
    )
    mode = models.CharField(_("mode"), max_length=10, choices=Mode, default=Mode.REPLACE)
    expected_every_days = models.PositiveSmallIntegerField(
        _("days between deliveries"), null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(3660)]
    )
    guards = JSONTextField(
        _("guards"),
        default=list,
        blank=True,
        validators=[check_guards],
        help_text=_("Each takes the place of the project's guard on the same column."),
    )
    # Those that have no place in a format or step of its own.
    answers = JSONTextField(_("kept answers"), default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    PUBLISHING_FIELDS = (*Versioned.PUBLISHING_FIELDS, "last_delivery", "last_delivered_at", "waiting_changes")
    live = models.ForeignKey(SupplierVersion, models.RESTRICT, null=True, editable=False, related_name="+")
    last_delivery = models.ForeignKey(Job, models.SET_NULL, null=True, editable=False, related_name="+")
    last_delivered_at = models.DateTimeField(null=True, editable=False)  # an unchanged file counts too
    waiting_changes = models.PositiveBigIntegerField(default=0, editable=False)  # articles; declined ones do not count

    class Meta:
        verbose_name = _("supplier")
        verbose_name_plural = _("suppliers")
        ordering = ["organization__name", "name"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_supplier_name")]

    def get_absolute_url(self) -> str:
        return reverse("admin:suppliers_supplier_change", args=[self.pk])

    def clean(self) -> None:
        with checking("answers"):
            Plan.parse({"answers": self.answers})
        if (self.gets_rejected_rows or self.gets_reminders) and not self.email:
            raise ValidationError({"email": _("E-mails to the supplier need its address.")})
        if not self.organization_id or not self.project_id:
            return  # a form has already found them wrong
        check_same_organization(self.organization_id, "project", self.project)
        saved = Supplier.objects.filter(pk=self.pk)
        if saved.exclude(project=self.project).exclude(live=None).exists():
            raise ValidationError({"project": _("A supplier with articles stays in its project. Add another one.")})
        new_owner = None if saved.filter(owner=self.owner).exists() else self.owner
        if new_owner and not may(new_owner, Ability.READ, self.organization_id):
            raise ValidationError({"owner": _("The owner must be a member of the organization.")})

    @property
    def folder(self) -> str:
        return f"suppliers/{self.pk}"

    @property
    def formats(self) -> list[InputFormat]:
        """Its own, in order. For many suppliers, prefetch `format_links__input_format`."""
        return [link.input_format for link in self.format_links.all()] if self.pk else []

    @transaction.atomic
    def set_formats(self, formats: Sequence[InputFormat]) -> None:
        check_same_organization(self.organization_id, "input_formats", *formats)
        SupplierFormat.objects.filter(
            models.Q(supplier=self) | models.Q(supplier=None, input_format__in=formats)
        ).delete()
        for position, input_format in enumerate(dict.fromkeys(formats)):
            self.format_links.create(input_format=input_format, position=position)

    def tried_formats(self) -> list[InputFormat]:
        return self.formats or list(InputFormat.objects.filter(organization=self.organization_id, supplier_links=None))

    def has_formats_to_itself(self) -> bool:
        """Whether it has formats, and shares none. Otherwise its answers are kept in `answers`."""
        shared = SupplierFormat.objects.filter(input_format__in=(own := self.formats), supplier__isnull=False)
        return bool(own) and not shared.exclude(supplier=self).exists()

    @property
    def all_guards(self) -> list[dict[str, Any]]:
        return overridden(self.project.guards, self.guards)

    @property
    def next_due(self) -> datetime | None:
        days = self.expected_every_days
        return (self.last_delivered_at or self.created_at) + timedelta(days=days) if days else None

    @property
    def event_ids(self) -> dict[str, int]:
        return {"supplier": self.pk, "project": self.project_id}

    def make_live(self, version: Any, cause: str) -> None:
        super().make_live(version, cause)
        LivePeriod.objects.create(supplier=self, version=version)

    def needed_versions(self) -> models.Q:
        return needed_versions(self)


post_delete.connect(delete_files, Supplier)


class SupplierFormat(models.Model):
    """It outlives its supplier, so that a deleted supplier's format does not start to read the files of others."""

    supplier = models.ForeignKey(Supplier, models.SET_NULL, null=True, related_name="format_links")
    input_format = models.ForeignKey(InputFormat, models.CASCADE, related_name="supplier_links")
    position = models.PositiveIntegerField(default=0)

    organization_path = "input_format__organization"

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["supplier", "input_format"], name="unique_supplier_format")]

    def __str__(self) -> str:
        return str(self.input_format)


class SupplierStep(OrderedStep):
    """It runs before the project's steps."""

    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="steps")

    owner_field = "supplier"
    organization_path = "supplier__organization"

    class Meta(OrderedStep.Meta):
        verbose_name = _("step")
        verbose_name_plural = _("steps")


def mappings_in(organization_id: int) -> list[Pair]:
    steps = SupplierStep.objects.filter(supplier__organization_id=organization_id, type="mapping").order_by("-pk")
    return [pair for step in steps for pair in pairs_in_step(step.params)]


class Decision(models.Model):
    """What one person decided at once about changes that a job brought, however many they were."""

    class Verdict(models.TextChoices):
        APPROVED = "approved", _("Approved")
        DECLINED = "declined", _("Declined")
        RECONSIDERED = "reconsidered", _("Reconsidered")

    job = models.ForeignKey(Job, models.CASCADE, related_name="decisions")
    verdict = models.CharField(max_length=20, choices=Verdict)
    articles = models.PositiveBigIntegerField()
    packed = models.BinaryField(default=b"")  # of an approval, the changes
    version = models.ForeignKey(SupplierVersion, models.CASCADE, null=True, related_name="+")  # that published it
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    organization_path = "job__organization"

    class Meta:
        verbose_name = _("decision")
        verbose_name_plural = _("decisions")
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Job {self.job_id}: {self.articles} {self.verdict}"


class Declined(models.Model):
    """All the changes that are not to be asked about again. They belong to no version, so going back keeps them."""

    supplier = models.OneToOneField(Supplier, models.CASCADE, related_name="+")
    packed = models.BinaryField()

    organization_path = "supplier__organization"

    def __str__(self) -> str:
        return f"Declined changes of supplier {self.supplier_id}"


class Appointment(Due):
    """Wakes a delivery on the day on which it is to go live."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="+")

    organization_path = "job__organization"

    def __str__(self) -> str:
        return f"Job {self.job_id} goes live"

    def wake_up(self) -> WakeUp:
        return WakeUp(GO_LIVE, self.pk)
