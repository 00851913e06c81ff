"""What lists and suppliers share: numbered versions in files that never change, of which one is live."""

from functools import partial
from typing import IO, Any, ClassVar

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.validators import MaxValueValidator
from django.db import models, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.models import OrganizationOwned
from imports.columns import JSONTextField, MessageField
from imports.files import storage
from imports.jobs import events
from imports.jobs.models import EventType
from transformations.table.parquet import StoredTable


class Versioned(OrganizationOwned):
    """A subclass adds `live`, and its versions' foreign key has the related name `versions`."""

    hold_percent = models.PositiveSmallIntegerField(
        gettext_lazy("hold above"),
        default=20,
        validators=[MaxValueValidator(100)],
        help_text=gettext_lazy(
            "A delivery that would remove more than this percentage of the records waits for a person."
        ),
    )
    newest_submission = models.PositiveBigIntegerField(default=0, editable=False)  # that was ever published

    PUBLISHING_FIELDS: ClassVar[tuple[str, ...]] = ("live", "newest_submission")  # written only under the row's lock
    name: Any
    live: Any
    live_id: int | None
    versions: Any

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.name)

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Saving a row that was loaded before a job finished must not bring the old version back."""
        if not self._state.adding:
            settable = [field.name for field in self._meta.fields if field.name not in ("id", *self.PUBLISHING_FIELDS)]
            kwargs.setdefault("update_fields", settable)
        super().save(*args, **kwargs)

    @property
    def folder(self) -> str:
        raise NotImplementedError

    @property
    def event_ids(self) -> dict[str, int]:
        """Its `list`, or its `supplier` and `project`."""
        raise NotImplementedError

    def make_live(self, version: Any, cause: str) -> None:
        """Only publishing.py calls it."""
        self.live = version
        self.save(update_fields=Versioned.PUBLISHING_FIELDS)
        self.announce_live(version, cause)

    def announce_live(self, version: Any, cause: str) -> None:
        """Without a version when it is being deleted."""
        stated = {"id": "pk", "number": "number", "job": "job_id"}
        details = {key: getattr(version, name, None) for key, name in stated.items()}
        details |= {"cause": cause, "name": self.name, "records": version.records if version else 0}
        details |= dict.fromkeys(("list", "supplier", "project")) | self.event_ids
        supplier = self.event_ids.get("supplier") if version else None
        events.announce(EventType.VERSION_PUBLISHED, self.organization_id, details, supplier)

    def needed_versions(self) -> models.Q:
        """Those that retention must keep, however old they are."""
        raise NotImplementedError


def delete_files(instance: Versioned, **kwargs: Any) -> None:
    transaction.on_commit(partial(storage.delete_folder, instance.folder))


class Version(models.Model):
    """All the records as one job left them, and how they differ from `previous`."""

    number = models.PositiveIntegerField(null=True)  # from 1; a held version has none yet
    previous: Any = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="+")
    submission = models.PositiveBigIntegerField()  # the id of its job: a higher one was submitted later
    folder = models.CharField(max_length=200)

    records = models.PositiveBigIntegerField()
    previous_records = models.PositiveBigIntegerField()
    added = models.PositiveBigIntegerField()
    changed = models.PositiveBigIntegerField()
    removed = models.PositiveBigIntegerField()
    unchanged = models.PositiveBigIntegerField()
    partitions = JSONTextField(default=list)
    held_because = MessageField(blank=True)

    published_at = models.DateTimeField(null=True)
    restored_at = models.DateTimeField(null=True)
    restored_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")

    owner_field: ClassVar[str]
    job_id: int | None

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return _("Version {number}").format(number=self.number) if self.number else _("Unpublished version")

    @property
    def owner(self) -> Any:
        return getattr(self, self.owner_field)

    def open(self, table: str) -> IO[bytes]:
        """Each has "version", "search" and "changes"."""
        return default_storage.open(f"{self.folder}/{table}.parquet")

    def columns(self) -> list[str]:
        with self.open("version") as file:
            return list(StoredTable(file).columns)
