"""Who is working on which row just now."""

from django.db import models

from imports.accounts.models import Organization, OrganizationOwned


class Claim(OrganizationOwned):
    """Its two constraints are the lock: one worker for a row, and only so many for an organization."""

    organization = models.ForeignKey(Organization, on_delete=models.CASCADE, related_name="+")
    place = models.PositiveSmallIntegerField()
    model = models.CharField(max_length=100)
    row = models.BigIntegerField()
    renewed_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["model", "row"], name="one_claim_per_row"),
            models.UniqueConstraint(fields=["organization", "place"], name="one_claim_per_place"),
        ]

    def __str__(self) -> str:
        return f"{self.model} {self.row}"
