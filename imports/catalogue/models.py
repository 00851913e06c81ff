"""A project, seen as its suppliers' live articles."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage, default_storage
from django.db import models
from django.db.models.signals import pre_delete, pre_save
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.configuration.steps import steps_of
from imports.projects.models import Project
from imports.suppliers.models import Supplier
from transformations import Plan
from transformations.catalogue.assortment import Assortment, columns_of
from transformations.catalogue.layout import Layout
from transformations.options.articles import Guard
from transformations.table.row_groups import Source


def assortment(supplier: int, name: str, folder: str, records: int) -> Assortment:
    return Assortment(supplier, name, folder, records, partial(_open, folder))


def _open(folder: str, table: str) -> AbstractContextManager[Source]:
    """The engine reads a path without coming back to Python, which counts when there are hundreds."""
    name = f"{folder}/{table}.parquet"
    if isinstance(default_storage, FileSystemStorage):
        return nullcontext(Path(default_storage.path(name)))
    return default_storage.open(name)


class Catalogue(Project):
    """One object reads the live versions once, so all that it gives belongs together."""

    class Meta:
        proxy = True
        verbose_name = _("catalogue")
        verbose_name_plural = _("articles")

    def get_absolute_url(self) -> str:
        return reverse("admin:catalogue", args=[self.pk])

    @cached_property
    def assortments(self) -> tuple[Assortment, ...]:
        live = self.suppliers.exclude(live=None).order_by("name", "pk")
        return tuple(assortment(*row) for row in live.values_list("pk", "name", "live__folder", "live__records"))

    def of_supplier(self, supplier: int | None) -> Sequence[Assortment]:
        return [each for each in self.assortments if supplier in (None, each.supplier)]

    @cached_property
    def layout(self) -> Layout:
        columns, steps = columns_of(self.assortments), Plan.parse({"steps": steps_of(self)}).steps
        return Layout.of(columns, self.key or columns[:1], steps, list(map(Guard.model_validate, self.guards)))


class LostName(models.Model):
    """A supplier with articles was deleted or renamed. A list of changes cannot tell that to those who have them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="lost_names")
    supplier = models.PositiveBigIntegerField()
    name = models.CharField(max_length=200)
    lost_at = models.DateTimeField(default=timezone.now)

    organization_path = "project__organization"

    def __str__(self) -> str:
        return self.name


def _remember_name(saved: models.QuerySet[Supplier]) -> None:
    for pk, project, name in saved.exclude(live=None).values_list("pk", "project", "name"):
        LostName.objects.create(project_id=project, supplier=pk, name=name)


@receiver(pre_delete, sender=Supplier)
def _on_deleting(instance: Supplier, **kwargs: Any) -> None:
    _remember_name(Supplier.objects.filter(pk=instance.pk))


@receiver(pre_save, sender=Supplier)
def _on_renaming(instance: Supplier, update_fields: frozenset[str] | None, **kwargs: Any) -> None:
    if update_fields and "name" in update_fields:
        _remember_name(Supplier.objects.filter(pk=instance.pk).exclude(name=instance.name))
