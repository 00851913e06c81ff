"""Master data lists and their versions. The records themselves are in Parquet files."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import IO, Any, Literal, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.validators import MaxValueValidator
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from typing_extensions import TypedDict  # pydantic cannot use typing's before Python 3.12

from imports.accounts.models import OrganizationOwned
from imports.columns import JSONTextField, MessageField
from imports.configuration.configured import checking
from imports.configuration.steps import OrderedStep, StepJson, steps_of
from imports.files import storage
from imports.jobs.models import Job
from transformations.masterdata.options import TransformerConfig, parse_transformer
from transformations.masterdata.schemas import SCHEMAS, Schema
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.names import quote
from transformations.options.answers import GivenAnswer
from transformations.suggest.mapped import pairs_in_columns
from transformations.suggest.mappings import Pair
from transformations.table.parquet import StoredTable


class Mode(models.TextChoices):
    REPLACE = "replace", "Replace: a delivery is the whole list"
    UPSERT = "upsert", "Add and update: a delivery changes only the rows and columns that it has"


class Rules(TypedDict):
    """How a delivery becomes a version. An import freezes them beside its plan."""

    key: list[str]
    mode: Literal["replace", "upsert"]
    hold_percent: int


def list_types() -> dict[str, str]:
    """A function, so that a new type needs no migration."""
    return {name: schema.label for name, schema in SCHEMAS.items()}


class MasterDataList(OrganizationOwned):
    name = models.CharField(max_length=200)
    list_type = models.CharField(
        "type",
        max_length=30,
        choices=list_types,
        help_text="Decides which columns the list can have. It cannot be changed later.",
    )
    config = JSONTextField("configuration", default=dict, blank=True)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.REPLACE)
    key = JSONTextField(
        default=list, blank=True, help_text="The columns that identify a record. Empty means those of the list's type."
    )
    hold_percent = models.PositiveSmallIntegerField(
        "hold above",
        default=20,
        validators=[MaxValueValidator(100)],
        help_text="A delivery that would remove more than this percentage of the records waits for a person.",
    )

    # Only publishing.py writes these, under the row's lock.
    PUBLISHING_FIELDS = ("live", "newest_submission")
    live = models.ForeignKey("ListVersion", null=True, editable=False, on_delete=models.RESTRICT, related_name="+")
    newest_submission = models.PositiveBigIntegerField(default=0, editable=False)  # that was ever published

    class Meta:
        verbose_name = "list"
        ordering = ["organization__name", "name"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_list_name")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Saving a list that was loaded before an import finished must not bring the old version back."""
        if not self._state.adding:
            settable = [field.name for field in self._meta.fields if field.name not in ("id", *self.PUBLISHING_FIELDS)]
            kwargs.setdefault("update_fields", settable)
        super().save(*args, **kwargs)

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
        return ["A list's type cannot be changed. Add another list."] if changed else []

    def _config_problems(self) -> list[Any]:
        try:
            with checking("config", TransformerConfig, self.config):
                parse_transformer(self.list_type, self.config)
        except ValidationError as error:
            return error.error_dict["config"]
        return []

    def _key_problems(self) -> list[str]:
        if not isinstance(self.key, list) or not all(isinstance(name, str) for name in self.key):
            return ["Give a list of column names."]
        if not (columns := self.schema.columns):
            if not all(name.strip() for name in self.key):
                return ["Give a list of column names."]
            return [Message("transformer.needs_key")] if self.mode == Mode.UPSERT and not self.key else []
        return [
            f"{quote(name)} is not a column of this list. {suggestion(name, columns)}"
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
        verbose_name = "step"


@receiver(post_delete, sender=MasterDataList)
def _delete_files(instance: MasterDataList, **kwargs: Any) -> None:
    transaction.on_commit(partial(storage.delete_folder, instance.folder))


class ListVersion(models.Model):
    """The whole list as one import left it, and how it differs from `previous`. Its files never change."""

    master_list = models.ForeignKey(MasterDataList, on_delete=models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True)  # from 1; a held version has none yet
    previous = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="+")
    job = models.OneToOneField(Job, null=True, on_delete=models.SET_NULL, related_name="version")
    submission = models.PositiveBigIntegerField()  # the id of its job: a higher one was submitted later
    folder = models.CharField(max_length=200)

    records = models.PositiveBigIntegerField()
    previous_records = models.PositiveBigIntegerField()
    added = models.PositiveBigIntegerField()
    changed = models.PositiveBigIntegerField()
    removed = models.PositiveBigIntegerField()
    unchanged = models.PositiveBigIntegerField()
    partitions = JSONTextField(default=list)
    decimal_mark = models.CharField(max_length=1, blank=True, default="")  # as its import's configuration stated it
    held_because = MessageField(blank=True)

    published_at = models.DateTimeField(null=True)
    restored_at = models.DateTimeField(null=True)
    restored_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")

    organization_path = "master_list__organization"

    class Meta:
        verbose_name = "version"
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["master_list", "number"], name="unique_version_number")]

    def __str__(self) -> str:
        return f"Version {self.number}" if self.number else "Unpublished version"

    def get_absolute_url(self) -> str:
        return reverse("admin:masterdata_masterdatalist_changes", args=[self.master_list_id, self.pk])

    def open(self, table: Literal["version", "search", "changes"]) -> IO[bytes]:
        return default_storage.open(f"{self.folder}/{table}.parquet")

    def columns(self) -> list[str]:
        with self.open("version") as file:
            return list(StoredTable(file).columns)


class VersionUse(models.Model):
    """A job's steps read this version, so retention keeps it while the job can be replayed or explained."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="+")
    version = models.ForeignKey(ListVersion, on_delete=models.CASCADE, related_name="uses")

    organization_path = "job__organization"

    def __str__(self) -> str:
        return f"Job {self.job_id} reads version {self.version_id}"
