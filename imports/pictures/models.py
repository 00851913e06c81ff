"""Each picture is stored once for its organization, whatever it is called and however often it comes."""

from typing import Any

from django.db import models
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import OrganizationOwned

PUBLISHED = "published"  # Publication.PUBLISHED, which lies in a higher layer


def stored_name(organization_id: int, digest: str) -> str:
    return f"pictures/{organization_id}/{digest}"


class Picture(OrganizationOwned):
    digest = models.CharField(max_length=64, db_index=True)
    is_stored = models.BooleanField(default=False)  # the row comes first, so that no file is ever forgotten
    delivered_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("picture")
        verbose_name_plural = _("pictures")
        constraints = [models.UniqueConstraint(fields=["organization", "digest"], name="one_picture_per_digest")]

    def __str__(self) -> str:
        return self.digest


class PictureName(models.Model):
    """What a delivery called a picture. Once that is published, the name lasts as long as its supplier or list."""

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="names")
    name = models.CharField(max_length=300)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")
    delivery = models.PositiveBigIntegerField()  # the job's id, which outlasts the job
    supplier = models.ForeignKey("suppliers.Supplier", models.CASCADE, null=True, related_name="+")
    master_list = models.ForeignKey("masterdata.MasterDataList", models.CASCADE, null=True, related_name="+")

    organization_path = "picture__organization"

    def __str__(self) -> str:
        return self.name


@receiver(pre_delete, sender="jobs.Job")
def _forget_unpublished(instance: Any, **kwargs: Any) -> None:
    PictureName.objects.filter(job=instance.pk).exclude(job__publication=PUBLISHED).delete()
