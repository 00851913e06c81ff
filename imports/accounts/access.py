"""The one role rule (`may`) and the one scoping rule (`scoped`) behind every way into SDM."""

from enum import Enum
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.db.models import Model, QuerySet

from imports.accounts.models import Role, User

Row = TypeVar("Row", bound=Model)
Visitor = User | AnonymousUser


class Ability(Enum):
    """Something that a user can do in an organization, with the roles that allow it."""

    READ = frozenset(Role)
    WORK = frozenset({Role.MEMBER, Role.MANAGER, Role.IT, Role.ADMIN})
    CONFIGURE = frozenset({Role.MANAGER, Role.IT, Role.ADMIN})
    MANAGE_KEYS = frozenset({Role.IT, Role.ADMIN})
    ADMINISTER = frozenset({Role.ADMIN})


def may(user: Visitor, ability: Ability, organization_id: int | None = None) -> bool:
    """Whether the user has the ability in that organization, or in any if none is given."""
    if _runs_installation(user):
        return True
    allowed = _organization_ids(user, ability)
    return bool(allowed) if organization_id is None else organization_id in allowed


def scoped(rows: QuerySet[Row], user: Visitor, ability: Ability = Ability.READ) -> QuerySet[Row]:
    """The rows of those organizations in which the user has the ability."""
    if _runs_installation(user):
        return rows
    model: Any = rows.model  # one without organization_path fails here, rather than leaking
    rows = rows.filter(**{f"{model.organization_path}__in": _organization_ids(user, ability)})
    return rows.distinct() if model is User else rows


def organization_id_of(row: Any) -> int:
    *parents, last = row.organization_path.split("__")
    for parent in parents:
        row = getattr(row, parent)
    return int(row.serializable_value(last))


def may_manage_account(user: Visitor, account: User) -> bool:
    """Whoever sets a password can sign in with it, so they must already administer all that the account reaches."""
    if _runs_installation(user):
        return True
    administered = set(_organization_ids(user, Ability.ADMINISTER))
    return not account.is_superuser and bool(account.roles) and account.roles.keys() <= administered


def confine(user: User, organization_id: int) -> bool:
    """Narrows this copy of the user, which must not be saved, to one organization. False if they cannot enter it."""
    if not may(user, Ability.READ, organization_id):
        return False
    user.roles = {organization_id: user.roles.get(organization_id, Role.ADMIN)}  # only a superuser has no role
    user.is_superuser = False
    return True


def _runs_installation(user: Visitor) -> bool:
    return user.is_active and user.is_superuser


def _organization_ids(user: Visitor, ability: Ability) -> list[int]:
    if not isinstance(user, User) or not user.is_active:
        return []
    return [organization_id for organization_id, role in user.roles.items() if role in ability.value]
