"""Input formats, output formats, and uploaded files."""

from typing import Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.models import OrganizationOwned
from imports.configuration.configured import Configured
from transformations.options.file_types import FORMAT_PARAMS, file_type_labels
from transformations.options.outputs import OUTPUT_PARAMS


class Format(OrganizationOwned, Configured):
    name: models.CharField
    file_type: models.CharField
    type_field = "file_type"

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "file_type": self.file_type, "params": self.params}


class InputFormat(Format):
    name = models.CharField(gettext_lazy("name"), max_length=200)
    file_type = models.CharField(gettext_lazy("type"), max_length=20, choices=file_type_labels, default="excel")
    position = models.PositiveIntegerField(
        gettext_lazy("position"), blank=True, help_text=gettext_lazy("Formats are tried from the lowest position up.")
    )

    option_models = FORMAT_PARAMS

    class Meta:
        verbose_name = gettext_lazy("input format")
        verbose_name_plural = gettext_lazy("input formats")
        ordering = ["organization__name", "position", "pk"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_input_format_name")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.position is None:
            self.position = (self._siblings().aggregate(last=models.Max("position"))["last"] or 0) + 1
        super().save(*args, **kwargs)

    @transaction.atomic
    def move(self, places: int) -> None:
        """Moves this format later in its organization's order, or earlier if `places` is negative."""
        formats = list(self._siblings().select_for_update().only("position"))
        index = formats.index(self)
        formats.insert(max(index + places, 0), formats.pop(index))
        for position, input_format in enumerate(formats, 1):
            input_format.position = position
        InputFormat.objects.bulk_update(formats, ["position"])

    def _siblings(self) -> models.QuerySet["InputFormat"]:
        return InputFormat.objects.filter(organization_id=self.organization_id).order_by("position", "pk")


def not_a_standard_download(name: str) -> None:
    if name.casefold() in ("output", "rejected"):
        raise ValidationError(_("Every job already has a download of this name. Choose another."))


class OutputFormat(Format):
    name = models.CharField(
        gettext_lazy("name"),
        max_length=50,
        help_text=gettext_lazy("Also the name of the downloaded file."),
        validators=[
            RegexValidator(
                r"\A\w[\w -]*\Z", gettext_lazy("Use only letters, digits, spaces, hyphens and underscores.")
            ),
            not_a_standard_download,
        ],
    )
    file_type = models.CharField(
        gettext_lazy("type"),
        max_length=10,
        choices={"csv": "CSV", "xlsx": "Excel (xlsx)", "jsonl": "JSON Lines", "parquet": "Parquet"},
        default="csv",
    )

    option_models = OUTPUT_PARAMS

    class Meta:
        verbose_name = gettext_lazy("output format")
        verbose_name_plural = gettext_lazy("output formats")
        ordering = ["organization__name", "name"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_output_format_name")]


def output_file_name(output: dict[str, Any]) -> str:
    """`output` is as in a plan."""
    return f"{output['name']}.{'zip' if output.get('params', {}).get('with_pictures') else output['file_type']}"


def upload_path(upload: "Upload", name: str) -> str:
    """The supplier's name for a file never becomes part of a path."""
    return f"uploads/{upload.organization_id}/{uuid4().hex}"


class Upload(OrganizationOwned):
    """A file exactly as it was delivered."""

    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64, blank=True)  # read it through uploads.checksum_of()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = gettext_lazy("upload")
        verbose_name_plural = gettext_lazy("uploads")

    def __str__(self) -> str:
        return self.name
