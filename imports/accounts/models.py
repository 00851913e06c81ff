"""Users, organizations, and the role that a user has in each."""

from functools import cached_property

from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    VIEWER = "viewer", "Viewer"
    MEMBER = "member", "Member"
    MANAGER = "manager", "Manager"
    IT = "it", "IT"
    ADMIN = "admin", "Admin"


class Organization(models.Model):
    name = models.CharField(max_length=200, unique=True)

    organization_path = "pk"

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class OrganizationOwned(models.Model):
    """A row that belongs to one organization.

    A model that belongs to one through a parent sets `organization_path` itself, such as "project__organization".
    """

    organization = models.ForeignKey(Organization, on_delete=models.PROTECT)

    organization_path = "organization"

    class Meta:
        abstract = True


class User(AbstractUser):
    organization_path = "memberships__organization"

    class Meta:
        ordering = ["username"]

    @cached_property
    def roles(self) -> dict[int, str]:
        """The role by organization id. Each request loads its own user, so this costs one query a request."""
        return dict(self.memberships.values_list("organization_id", "role"))


class Membership(OrganizationOwned):
    organization = models.ForeignKey(Organization, on_delete=models.CASCADE)
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="memberships")
    role = models.CharField(
        max_length=10,
        choices=Role,
        default=Role.MEMBER,
        help_text="Viewers read and download. Members also upload and review. Managers and IT also configure. "
        "Admins also manage members.",
    )

    class Meta:
        verbose_name = "member"
        ordering = ["organization__name", "user__username"]
        constraints = [models.UniqueConstraint(fields=["organization", "user"], name="one_role_per_organization")]

    def __str__(self) -> str:
        return f"{self.user} in {self.organization}"
