"""The revisions of all configuration."""

import json

from django.db import models

from imports.accounts.models import Organization
from imports.columns import JSONTextField, MessageField, storable


class Revision(models.Model):
    """A format, project or list as one change left it. It outlives what it describes; see history/recording.py."""

    organization = models.ForeignKey(Organization, on_delete=models.CASCADE, related_name="+")
    kind = models.CharField(max_length=30)
    object_id = models.PositiveBigIntegerField()
    content = JSONTextField()
    deleted = models.BooleanField(default=False)
    links = JSONTextField(default=dict)  # of a deletion: the ids of the rows that referred to it, by relation
    author = models.CharField(max_length=150, blank=True)  # a name, which stays when its account goes
    way = MessageField(blank=True)
    change_id = models.CharField(max_length=32)
    created_at = models.DateTimeField(auto_now_add=True)

    organization_path = "organization"

    class Meta:
        app_label = "files"  # where its table has always been
        ordering = ["-pk"]
        indexes = [models.Index(fields=["kind", "object_id"])]

    def __str__(self) -> str:
        return f"Revision {self.pk}"

    def as_text(self) -> str:
        return storable(json.dumps(self.content, indent=2, ensure_ascii=False))
