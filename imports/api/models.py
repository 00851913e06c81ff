"""The names that clients give their requests."""

from django.conf import settings
from django.db import models

from imports.accounts.models import Organization
from imports.jobs.models import Job


class IdempotencyKey(models.Model):
    """It lasts as long as the job that was the answer."""

    organization = models.ForeignKey(Organization, on_delete=models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    key = models.CharField(max_length=255)
    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="+")
    was_unchanged = models.BooleanField(default=False)

    organization_path = "organization"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "user", "key"], name="one_answer_per_key")]

    def __str__(self) -> str:
        return self.key
