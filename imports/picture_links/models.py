"""The links that an organization's jobs hold, each with what was last found there."""

from datetime import datetime

from django.db import models
from django.utils import timezone

from imports.accounts.models import Organization, OrganizationOwned
from imports.columns import MessageField
from imports.remotes.work import RemoteWork

LONGEST_LINK = 2000


class Link(OrganizationOwned):
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+")
    url = models.CharField(max_length=LONGEST_LINK)
    host = models.CharField(max_length=255)
    check_at = models.DateTimeField(null=True, default=timezone.now)  # empty once there is an answer
    checked_at = models.DateTimeField(null=True)
    problem = MessageField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "url"], name="one_row_per_link")]
        indexes = [models.Index(fields=["organization", "check_at"], name="links_to_check")]

    def __str__(self) -> str:
        return self.url


class LinkCheck(models.Model):
    job = models.OneToOneField("jobs.Job", models.CASCADE, related_name="+")
    links = models.ManyToManyField(Link, related_name="checks")
    collected_from = models.CharField(max_length=200, blank=True)  # the job's results; a correction brings new ones
    left_out = models.PositiveBigIntegerField(default=0)

    organization_path = "job__organization"

    def __str__(self) -> str:
        return f"Links of job {self.job_id}"


class Checker(RemoteWork):
    """One for each organization, so that a host's limit holds however many jobs name it."""

    organization = models.OneToOneField(Organization, models.CASCADE, related_name="+")

    organization_path = "organization"
    failures_until_broken = None

    def __str__(self) -> str:
        return f"Link checker of organization {self.organization_id}"

    def work(self) -> None:
        from imports.picture_links import checking, collecting

        collecting.collect(self.organization_id)
        checking.check_some(self.organization_id)

    def next_run(self) -> datetime | None:
        return Link.objects.filter(organization=self.organization_id).aggregate(next=models.Min("check_at"))["next"]
