"""Users, organizations, the role that a user has in each, and API tokens."""

from functools import cached_property
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import Signal, receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    VIEWER = "viewer", _("Viewer")
    MEMBER = "member", _("Member")
    MANAGER = "manager", _("Manager")
    IT = "it", _("IT")
    ADMIN = "admin", _("Admin")


class Organization(models.Model):
    name = models.CharField(_("name"), max_length=200, unique=True)
    is_being_deleted = models.BooleanField(default=False, editable=False)  # the scheduler does it

    organization_path = "pk"

    class Meta:
        verbose_name = _("organization")
        verbose_name_plural = _("organizations")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def begin_deleting(self) -> None:
        """Ends everybody's access at once."""
        self.is_being_deleted = True
        self.save(update_fields=["is_being_deleted"])
        self.apitoken_set.all().delete()
        self.membership_set.all().delete()


class OrganizationOwned(models.Model):
    """A row that belongs to one organization.

    A model that belongs to one through a parent sets `organization_path` itself, such as "project__organization".
    """

    organization = models.ForeignKey(Organization, on_delete=models.PROTECT, verbose_name=_("organization"))

    organization_path = "organization"

    class Meta:
        abstract = True


def language_choices() -> list[tuple[str, Any]]:
    return [("", _("As the browser says")), *settings.LANGUAGES]


class Notices(models.TextChoices):
    AT_ONCE = "at_once", _("At once")
    DAILY = "daily", _("In a daily digest")
    NEVER = "never", _("Never")


class User(AbstractUser):
    language = models.CharField(_("language"), max_length=10, blank=True, choices=language_choices)
    notices = models.CharField(
        _("e-mails about my suppliers"),
        max_length=10,
        choices=Notices,
        default=Notices.AT_ONCE,
        help_text=_("When a delivery fails, waits for review or is overdue, or a source or destination is broken."),
    )
    # Their admins may add the user back. To any other admin, the username is taken.
    former_organizations = models.ManyToManyField(Organization, related_name="+", editable=False)
    password_set_at = models.DateTimeField(null=True, editable=False)

    organization_path = "memberships__organization"

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        ordering = ["username"]

    def save(self, *args: Any, **kwargs: Any) -> None:
        has_new_password = self._password is not None  # type: ignore[attr-defined]
        super().save(*args, **kwargs)
        if has_new_password:
            self.password_set_at = timezone.now()
            super().save(update_fields=["password_set_at"])
            AccessAttempt.objects.filter(username=self.username).delete()  # guesses at the old one no longer count

    @cached_property
    def roles(self) -> dict[int, str]:
        """The role by organization id. Each request loads its own user, so this costs one query a request."""
        return dict(self.memberships.values_list("organization_id", "role"))


invited = Signal()  # with the `member`, and the admin's `request`


class Membership(OrganizationOwned):
    organization = models.ForeignKey(Organization, on_delete=models.CASCADE, verbose_name=_("organization"))
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="memberships", verbose_name=_("user"))
    role = models.CharField(
        _("role"),
        max_length=10,
        choices=Role,
        default=Role.MEMBER,
        help_text=_(
            "Viewers read and download. Members also upload and review. Managers and IT also configure. "
            "Admins also manage members and API tokens."
        ),
    )

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        ordering = ["organization__name", "user__username"]
        constraints = [models.UniqueConstraint(fields=["organization", "user"], name="one_role_per_organization")]

    def __str__(self) -> str:
        return _("{user} in {organization}").format(user=self.user, organization=self.organization)


class ApiToken(OrganizationOwned):
    """Lets a program act as one user in one organization, with the role that the user has at the time."""

    organization = models.ForeignKey(Organization, on_delete=models.CASCADE, verbose_name=_("organization"))
    user = models.ForeignKey(
        User,
        on_delete=models.CASCADE,
        related_name="api_tokens",
        help_text=_("The token can do what this member's role allows."),
        verbose_name=_("user"),
    )
    name = models.CharField(_("name"), max_length=200, help_text=_("What will use it, such as “ERP export”."))
    prefix = models.CharField(_("begins with"), max_length=10, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    last_used_at = models.DateTimeField(_("last used"), null=True, editable=False)
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class SentForm(models.Model):
    """A form that is taking effect, or has; see sent_forms.py."""

    key = models.CharField(max_length=64, unique=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    led_to = models.TextField(blank=True)
    messages = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.key


def revoke(tokens: models.QuerySet[ApiToken]) -> int:
    return tokens.filter(revoked_at=None).update(revoked_at=timezone.now())


@receiver(post_delete, sender=Membership)
def _revoke_tokens(instance: Membership, **kwargs: Any) -> None:
    """Otherwise they would work again if the user ever came back."""
    revoke(ApiToken.objects.filter(user_id=instance.user_id, organization_id=instance.organization_id))


@receiver(post_delete, sender=Membership)
def _remember_former_member(instance: Membership, origin: Any, **kwargs: Any) -> None:
    if getattr(origin, "model", type(origin)) is Membership:  # else the user or the organization is going too
        instance.user.former_organizations.add(instance.organization_id)
