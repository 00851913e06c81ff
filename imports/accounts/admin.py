"""Admin pages for organizations, their members and user accounts."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from imports.accounts.access import Ability, may_manage_account
from imports.accounts.forms import AddMemberForm, MemberWithPasswordForm
from imports.accounts.models import Membership, Organization, User
from imports.accounts.scoped_admin import ScopedAdmin, ScopedMixin

admin.site.unregister(Group)  # roles take the place of groups and permissions


@admin.register(Organization)
class OrganizationAdmin(ScopedAdmin):
    view_ability = change_ability = Ability.ADMINISTER
    search_fields = ["name"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser


@admin.register(Membership)
class MembershipAdmin(ScopedAdmin):
    view_ability = change_ability = Ability.ADMINISTER
    list_display = ["user", "organization", "role"]
    list_filter = ["organization", "role"]
    search_fields = ["user__username"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request, obj) and not self._is_own(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)

    def _is_own(self, request: HttpRequest, member: Membership | None) -> bool:
        """Admins cannot demote or remove themselves, so an organization always keeps one."""
        return member is not None and member.user_id == request.user.pk and not request.user.is_superuser

    def _sets_password(self, request: HttpRequest, member: Membership) -> bool:
        return member.user_id != request.user.pk and may_manage_account(request.user, member.user)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        if obj is None:
            return ["organization", "username", "password", "role"]
        return ["organization", "username", "role", *(["password"] if self._sets_password(request, obj) else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["organization", "username"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        if obj is None:
            kwargs["form"] = AddMemberForm
        elif self._sets_password(request, obj):
            kwargs["form"] = MemberWithPasswordForm
        form = super().get_form(request, obj, change, **kwargs)
        form.editor = request.user  # the class is made anew for each request
        return form

    def username(self, member: Membership) -> str:
        return member.user.username


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ScopedMixin):
    """Accounts span organizations, so only the installation's administrators see this page."""

    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    readonly_fields = ["last_login"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email", "last_login"]}),
        ("Access", {"fields": ["is_active", "is_superuser"], "description": "Roles are given under Members."}),
    ]

    def allows(self, request: HttpRequest, ability: Ability, obj: Any = None) -> bool:
        return request.user.is_superuser
