"""Master data lists and their versions. The records themselves are in Parquet files."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, cast

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from typing_extensions import TypedDict  # pydantic cannot use typing's before Python 3.12

from imports.columns import JSONTextField
from imports.configuration.configured import checking
from imports.configuration.steps import OrderedStep, StepJson, steps_of
from imports.jobs.models import Job, Status
from imports.masterdata import choices  # noqa: F401 - its models are this app's
from imports.masterdata.versioned import Version, Versioned, delete_files
from transformations.masterdata.options import TransformerConfig, parse_transformer
from transformations.masterdata.schemas import SCHEMAS, Schema
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.names import quote
from transformations.options.answers import GivenAnswer
from transformations.suggest.mapped import pairs_in_columns
from transformations.suggest.mappings import Pair


class Mode(models.TextChoices):
    REPLACE = "replace", gettext_lazy("Replace: a delivery is the whole list")
    UPSERT = "upsert", gettext_lazy("Add and update: a delivery changes only the rows and columns that it has")


class Rules(TypedDict):
    """How a delivery becomes a version. An import freezes them beside its plan."""

    key: list[str]
    mode: Literal["replace", "upsert"]
    hold_percent: int


def list_types() -> dict[str, str]:
    """A function, so that a new type needs no migration."""
    return {name: _(schema.label) for name, schema in SCHEMAS.items()}


class MasterDataList(Versioned):
    name = models.CharField(gettext_lazy("name"), max_length=200)
    list_type = models.CharField(
        gettext_lazy("type"),
        max_length=30,
        choices=list_types,
        help_text=gettext_lazy("Decides which columns the list can have. It cannot be changed later."),
    )
    config = JSONTextField(gettext_lazy("configuration"), default=dict, blank=True)
    mode = models.CharField(gettext_lazy("mode"), max_length=10, choices=Mode, default=Mode.REPLACE)
    key = JSONTextField(
        gettext_lazy("key"),
        default=list,
        blank=True,
        help_text=gettext_lazy("The columns that identify a record. Empty means those of the list's type."),
    )
    live = models.ForeignKey("ListVersion", null=True, editable=False, on_delete=models.RESTRICT, related_name="+")

    class Meta:
        verbose_name = gettext_lazy("list")
        verbose_name_plural = gettext_lazy("lists")
        ordering = ["organization__name", "name"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_list_name")]

    def get_absolute_url(self) -> str:
        return reverse("admin:masterdata_masterdatalist_records", args=[self.pk])

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        """`full_clean()` is the one validation, for the admin, the API and dry runs alike."""
        super().clean_fields(exclude)
        if self.list_type not in SCHEMAS:
            return  # a form has already found it wrong
        checks = {"list_type": self._type_problems, "config": self._config_problems, "key": self._key_problems}
        if errors := {name: found for name in checks.keys() - set(exclude or ()) if (found := checks[name]())}:
            raise ValidationError(errors)

    def _type_problems(self) -> list[str]:
        changed = MasterDataList.objects.filter(pk=self.pk).exclude(list_type=self.list_type).exists()
        return [_("A list's type cannot be changed. Add another list.")] if changed else []

    def _config_problems(self) -> list[Any]:
        try:
            with checking("config", TransformerConfig, self.config):
                parse_transformer(self.list_type, self.config)
        except ValidationError as error:
            return error.error_dict["config"]
        return []

    def _key_problems(self) -> list[str]:
        if not isinstance(self.key, list) or not all(isinstance(name, str) for name in self.key):
            return [_("Give a list of column names.")]
        if not (columns := self.schema.columns):
            if not all(name.strip() for name in self.key):
                return [_("Give a list of column names.")]
            return [Message("transformer.needs_key")] if self.mode == Mode.UPSERT and not self.key else []
        return [
            _("{name} is not a column of this list. {suggestion}").format(
                name=quote(name), suggestion=suggestion(name, columns)
            )
            for name in self.key
            if name not in columns
        ]

    @classmethod
    def mappings_in(cls, organization_id: int) -> list[Pair]:
        lists = cls.objects.filter(organization_id=organization_id).order_by("-pk")
        return [pair for found in lists for pair in pairs_in_columns(found.config.get("columns") or {})]

    @property
    def schema(self) -> Schema:
        return SCHEMAS[self.list_type]

    @property
    def columns(self) -> Sequence[str]:
        """Those of its type. A custom list has whatever its live version has."""
        return self.schema.columns or (self.live.columns() if self.live else [])

    @property
    def folder(self) -> str:
        return f"lists/{self.pk}"

    @property
    def event_ids(self) -> dict[str, int]:
        return {"list": self.pk}

    def needed_versions(self) -> models.Q:
        uses = VersionUse.objects.filter(version=models.OuterRef("pk"))
        return models.Q(models.Exists(uses.exclude(job__status__in=[Status.FAILED, Status.CANCELLED])))

    def plan(self, answers: Sequence[GivenAnswer] = (), steps: list[StepJson] | None = None) -> dict[str, Any]:
        list_import = {"list_type": self.list_type, "config": self.config, "key": self.key, "mode": self.mode}
        steps = steps_of(self) if steps is None else steps
        return {"list_import": list_import, "steps": steps, "answers": [answer.model_dump() for answer in answers]}

    @property
    def rules(self) -> Rules:
        key = list(dict.fromkeys(self.key or self.schema.key))
        return cast(Rules, {"key": key, "mode": self.mode, "hold_percent": self.hold_percent})


class ListStep(OrderedStep):
    """It runs after the list's Transformer Configuration."""

    master_list = models.ForeignKey(MasterDataList, on_delete=models.CASCADE, related_name="steps")

    owner_field = "master_list"
    organization_path = "master_list__organization"

    class Meta(OrderedStep.Meta):
        verbose_name = gettext_lazy("step")
        verbose_name_plural = gettext_lazy("steps")


post_delete.connect(delete_files, MasterDataList)


class ListVersion(Version):
    master_list = models.ForeignKey(MasterDataList, on_delete=models.CASCADE, related_name="versions")
    job = models.OneToOneField(Job, null=True, on_delete=models.SET_NULL, related_name="version")
    decimal_mark = models.CharField(max_length=1, blank=True, default="")  # as its import's configuration stated it

    owner_field = "master_list"
    organization_path = "master_list__organization"

    class Meta:
        verbose_name = gettext_lazy("version")
        verbose_name_plural = gettext_lazy("versions")
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["master_list", "number"], name="unique_version_number")]

    def get_absolute_url(self) -> str:
        return reverse("admin:masterdata_masterdatalist_changes", args=[self.master_list_id, self.pk])


class VersionUse(models.Model):
    """A job's steps read this version, so retention keeps it while the job can be replayed or explained."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="+")
    version = models.ForeignKey(ListVersion, on_delete=models.CASCADE, related_name="uses")

    organization_path = "job__organization"

    def __str__(self) -> str:
        return f"Job {self.job_id} reads version {self.version_id}"
