"""What people said that unknown values mean. Choices belong to a list and not to a version, so they outlast imports."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.columns import JSONTextField


@dataclass(frozen=True)  # as a NamedTuple, it makes mypy loop
class Sender:
    """Whom a choice is for: a supplier, a project's own files, or with neither of them, all."""

    supplier_id: int | None = None
    project_id: int | None = None

    @classmethod
    def of(cls, row: Any) -> "Sender":
        """Of a job or a choice."""
        return cls(row.supplier_id) if row.supplier_id else cls(None, row.project_id)

    @property
    def applying(self) -> Q:
        return Q(supplier=None, project=None) | Q(supplier=self.supplier_id, project=self.project_id)


ALL = Sender()


class AboutValue(models.Model):
    master_list = models.ForeignKey("masterdata.MasterDataList", models.CASCADE, related_name="%(class)ss")
    column = JSONTextField()
    supplier = models.ForeignKey("suppliers.Supplier", models.CASCADE, null=True, related_name="+")
    project = models.ForeignKey("jobs.Project", models.CASCADE, null=True, related_name="+")
    value = JSONTextField()
    option = JSONTextField(default=str)  # empty for "leave empty"
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    organization_path = "master_list__organization"

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.value)


class Choice(AboutValue):
    is_new_option = models.BooleanField(default=False)  # its option holds although the list lacks it

    class Meta:
        verbose_name = _("choice for an unknown value")
        verbose_name_plural = _("choices for unknown values")
        ordering = ["pk"]


class EndedChoice(AboutValue):
    """A choice as it was until `made_by` changed or removed it. Articles that were made before are out of date."""

    is_removed = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("former choice")
        verbose_name_plural = _("former choices")
        ordering = ["-pk"]


def choices_for(organization_id: int, lists: Iterable[str], sender: Sender) -> list[dict[str, Any]]:
    """A plan's `choices`. The sender's own come after those for all, and so overrule them."""
    rows = Choice.objects.filter(sender.applying, **_in_lists(organization_id, lists))
    entries: dict[tuple[bool, str, str], dict[str, Any]] = {}
    fields = ("supplier", "project", "master_list__name", "column", "value", "option", "is_new_option")
    for supplier, project, name, column, value, option, is_new in rows.values_list(*fields):
        new = {"list": name, "column": column, "values": {}, "added": []}
        entry = entries.setdefault((bool(supplier or project), name, column), new)
        entry["values"][value] = option
        entry["added"] += [option] if is_new else []
    return [entries[place] for place in sorted(entries)]


class LastChanges:
    """Tells when the choices for a sender last changed in a way that can alter its rows. It takes one query."""

    def __init__(self, organizations: Iterable[int]) -> None:
        ended = EndedChoice.objects.filter(master_list__organization__in=organizations).order_by()
        self.last: dict[tuple[Any, ...], int] = defaultdict(int)
        about = ("master_list__organization", "master_list__name", "supplier", "project")
        for *place, last in ended.values_list(*about).annotate(last=Max("pk")):
            self.last[tuple(place)] = last

    def of(self, organization_id: int, lists: Iterable[str], sender: Sender) -> int:
        return max(
            (self.last[organization_id, name, *astuple(each)] for name in lists for each in (ALL, sender)), default=0
        )


def _in_lists(organization_id: int, names: Iterable[str]) -> dict[str, Any]:
    return {"master_list__organization": organization_id, "master_list__name__in": list(names)}
