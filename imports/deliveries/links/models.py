"""Links. Only a digest of each one's secret is stored."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.suppliers.models import Supplier


class Link(models.Model):
    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # of the secret, by which people tell their links apart
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    # What all web processes have counted, each with the number of the period in which they did; see allowances.py.
    requests = models.PositiveIntegerField(default=0)
    requests_period = models.BigIntegerField(default=0)
    transfers = models.PositiveIntegerField(default=0)
    transfers_period = models.BigIntegerField(default=0)

    organization_path = "supplier__organization"

    class Meta:
        verbose_name = _("link")
        verbose_name_plural = _("links")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"…{self.ending}"

    @property
    def is_valid(self) -> bool:
        return self.revoked_at is None and self.expires_at > timezone.now()
