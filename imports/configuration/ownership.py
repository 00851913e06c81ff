"""A user may belong to several organizations, but what they put together must come from one."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.accounts.models import OrganizationOwned


def check_same_organization(organization_id: int, field: str, *rows: OrganizationOwned | None) -> None:
    for row in rows:
        if row and row.organization_id != organization_id:
            raise ValidationError({field: _("“{name}” belongs to another organization.").format(name=row)})
