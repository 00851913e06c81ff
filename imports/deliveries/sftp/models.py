"""Keys, delivered files and what became of each. A folder is nothing but these rows."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from imports.accounts.models import Organization, OrganizationOwned
from imports.columns import MessageField
from imports.deliveries.sftp import names
from imports.files.models import Upload
from imports.jobs.models import Job
from imports.jobs.waking import Due, WakeUp
from imports.masterdata.models import MasterDataList
from imports.suppliers.models import Supplier

MATCH_FILES = "sdm.match_sftp_files"


class Host(models.Model):
    """The one identity that all SFTP servers of an installation share."""

    private_key = models.TextField()
    public_key = models.TextField()
    fingerprint = models.CharField(max_length=60)
    problem = models.TextField(blank=True)  # why `serve` cannot listen

    def __str__(self) -> str:
        return self.fingerprint


class Key(OrganizationOwned):
    # With a supplier, it reaches that supplier's folder and no longer the organization's.
    supplier = models.ForeignKey(Supplier, models.CASCADE, null=True, editable=False, related_name="sftp_keys")
    name = models.CharField(
        _("name"), max_length=200, help_text=_("Who or what uses it, such as “ERP nightly export”.")
    )
    public_key = models.TextField(_("public key"))
    fingerprint = models.CharField(_("fingerprint"), max_length=60, editable=False)
    created_at = models.DateTimeField(_("added"), default=timezone.now, editable=False)
    last_used_at = models.DateTimeField(_("last used"), null=True, editable=False)

    class Meta:
        verbose_name = pgettext_lazy("SSH", "key")
        verbose_name_plural = pgettext_lazy("SSH", "keys")
        ordering = ["organization__name", "name"]
        constraints = [
            models.UniqueConstraint(
                fields=["organization", "fingerprint"], condition=models.Q(supplier=None), name="unique_sftp_key"
            ),
            models.UniqueConstraint(fields=["supplier", "fingerprint"], name="unique_suppliers_sftp_key"),
        ]

    def __str__(self) -> str:
        return self.name


@receiver(post_save, sender=Organization)
def _end_access(instance: Organization, **kwargs: Any) -> None:
    if instance.is_being_deleted:
        Key.objects.filter(organization=instance).delete()


class State(models.TextChoices):
    OPEN = "open"  # still arriving, or its server was killed
    BROKEN = "broken"
    FINISHED = "finished"


class Gone(models.TextChoices):
    REPLACED = "replaced", _("Since replaced")
    REMOVED = "removed", _("Since deleted from the folder")
    RENAMED = "renamed", _("Since renamed")


class Ending(models.TextChoices):
    """What the way in which an upload ended says about it; see half_files.py."""

    AS_ANNOUNCED = "announced"
    FULL_BLOCK = "block"


class Fate(models.TextChoices):
    IMPORTED = "imported", _("Imported")
    UNCHANGED = "unchanged", _("Skipped: unchanged")
    OUTDATED = "outdated", _("Skipped: a newer file matches")
    COMPANION = "companion", _("Skipped: only a flag or checksum")
    WAITING = "waiting", _("Waiting for a file")
    REFUSED = "refused", _("Not imported")


class Delivery(OrganizationOwned, Due):
    """One upload under one name. A name in the folder has at most one finished and one unfinished delivery."""

    supplier = models.ForeignKey(Supplier, models.CASCADE, null=True, related_name="sftp_files")  # whose folder
    name = models.CharField(_("file"), max_length=names.MAX_LENGTH)
    key_name = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    problem = MessageField(blank=True)
    gone = models.CharField(max_length=10, choices=Gone, blank=True)

    # Of a broken-off upload, the part from which a client can resume.
    upload = models.ForeignKey(Upload, null=True, on_delete=models.PROTECT, related_name="deliveries")
    size = models.PositiveBigIntegerField(default=0)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)

    arrived_at = models.DateTimeField(_("arrived"), default=timezone.now)
    client_time = models.BigIntegerField(null=True)  # only shown back to clients, whose clocks decide nothing

    # What became of a supplier's file. One of the organization's has an Outcome for each list instead.
    result = models.CharField(max_length=10, choices=Fate, blank=True)
    note = MessageField(blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    wake_up_needs = ("organization",)

    class Meta:
        verbose_name = _("delivered file")
        verbose_name_plural = _("delivered files")
        ordering = ["-arrived_at", "-pk"]
        indexes = [models.Index(fields=["organization", "gone", "name"])]
        constraints = [
            models.UniqueConstraint(
                fields=["organization", "name"],
                condition=models.Q(state="finished", gone="", supplier=None),
                name="unique_sftp_name",
            ),
            models.UniqueConstraint(
                fields=["supplier", "name"],
                condition=models.Q(state="finished", gone=""),
                name="unique_suppliers_sftp_name",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def wake_up(self) -> WakeUp:
        """It is due until a worker has matched it with the lists, or delivered it for its supplier."""
        return WakeUp(MATCH_FILES, self.organization_id)

    @property
    def is_finished(self) -> bool:
        return self.state == State.FINISHED

    @property
    def is_temporary(self) -> bool:
        return names.is_temporary(self.name)

    @property
    def recency(self) -> tuple[float, int]:
        return self.arrived_at.timestamp(), self.pk


class Decision(models.Model):
    """What was done for one list. `job` is the new import, or the earlier one that had the same files."""

    master_list = models.ForeignKey(MasterDataList, on_delete=models.CASCADE, related_name="+")
    result = models.CharField(max_length=10, choices=Fate, blank=True)
    note = MessageField(blank=True)
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")

    organization_path = "master_list__organization"

    class Meta:
        abstract = True


class Outcome(Decision):
    """What became of a delivery in a list whose pattern it matched."""

    delivery = models.ForeignKey(Delivery, on_delete=models.CASCADE, related_name="outcomes")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["delivery", "master_list"], name="one_outcome_per_list")]

    def __str__(self) -> str:
        return self.get_result_display()


class ImportRequest(Decision, Due):
    """A press of “Import from SFTP now”."""

    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")

    wake_up_needs = ("master_list",)

    def __str__(self) -> str:
        return f"Import request {self.pk}"

    def wake_up(self) -> WakeUp:
        return WakeUp(MATCH_FILES, self.master_list.organization_id)
