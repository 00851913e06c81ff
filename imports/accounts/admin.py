"""Admin pages for organizations, their members and API tokens, and user accounts."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import CASCADE, PROTECT, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, may_manage_account
from imports.accounts.forms import AddMemberForm, ApiTokenForm, ManagedMemberForm
from imports.accounts.models import ApiToken, Membership, Organization, User, invited, revoke
from imports.accounts.scoped_admin import ScopedAdmin
from imports.accounts.sent_forms import fingerprint
from imports.accounts.tokens import issue, issued_from

TOKEN_SEED = "API token"

admin.site.unregister(Group)  # roles take the place of groups and permissions


@admin.register(Organization)
class OrganizationAdmin(ScopedAdmin):
    view_ability = change_ability = Ability.ADMINISTER
    list_display = ["name", "state"]
    search_fields = ["name"]

    @admin.display(description=gettext_lazy("State"))
    def state(self, organization: Organization) -> str:
        return _("Being deleted") if organization.is_being_deleted else _("Active")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.is_being_deleted)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Nothing refuses it: the scheduler deletes even the rows that protect their organization."""
        return [str(organization) for organization in objs], self.count_related(objs, CASCADE, PROTECT), set(), []

    def delete_model(self, request: HttpRequest, obj: Organization) -> None:
        obj.begin_deleting()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Organization]) -> None:
        for organization in queryset:
            organization.begin_deleting()

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: int) -> HttpResponse:
        message = _("“{name}” is being deleted. It leaves this list when its last file has gone.")
        self.message_user(request, message.format(name=obj_display), "success")
        return redirect("admin:accounts_organization_changelist")


@admin.register(Membership)
class MembershipAdmin(ScopedAdmin):
    view_ability = change_ability = Ability.ADMINISTER
    list_display = ["user", "organization", "role", "state"]
    list_select_related = ["user", "organization"]
    actions = ["invite"]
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
            return ["organization", "username", "email", "role", "password"]
        return [
            "organization",
            "username",
            "role",
            *(["email", "password"] if self._sets_password(request, obj) else []),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["organization", "username"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        if obj is None:
            kwargs["form"] = AddMemberForm
        elif self._sets_password(request, obj):
            kwargs["form"] = ManagedMemberForm
        form = super().get_form(request, obj, change, **kwargs)
        form.editor = request.user  # the class is made anew for each request
        return form

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if obj.user.email and (not change or ("email" in form.changed_data and not obj.user.has_usable_password())):
            self.invite(request, [obj])

    @admin.action(description=gettext_lazy("Send an invitation"))
    def invite(self, request: HttpRequest, members: Iterable[Membership]) -> None:
        for member in members:
            if member.user.email:
                invited.send(Membership, member=member, request=request)
            else:
                self.message_user(request, _("{name} has no e-mail address.").format(name=member.user), "warning")

    @admin.display(description=gettext_lazy("State"))
    def state(self, member: Membership) -> str:
        return _("Active") if member.user.has_usable_password() else _("Invited")

    @admin.display(description=gettext_lazy("Username"))
    def username(self, member: Membership) -> str:
        return member.user.username


@admin.register(ApiToken)
class ApiTokenAdmin(ScopedAdmin):
    view_ability = change_ability = Ability.ADMINISTER
    form = ApiTokenForm
    list_display = ["name", "prefix", "user", "organization", "created_at", "last_used_at", "state"]
    list_display_links = None
    list_filter = ["organization"]
    search_fields = ["name", "prefix", "user__username"]
    actions = ["revoke_selected"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A revoked token stays in the list, as a record of who had access."""
        return request.user.is_superuser

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"user": request.user.pk}

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The secret follows from the sent form, so a repeat can show it again although it is stored nowhere."""
        if (seed := fingerprint(request, TOKEN_SEED)) and self.has_add_permission(request):
            token, secret = issued_from(seed)
            if token:
                return self._show(request, token, secret)
        return super().add_view(request, form_url, extra_context)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.secret = issue(obj, fingerprint(request, TOKEN_SEED))

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        return self._show(request, obj, obj.secret)

    def _show(self, request: HttpRequest, token: ApiToken, secret: str) -> HttpResponse:
        """A page, not a message after a redirect: that would put the secret in a cookie."""
        context = self.page_context(request, _("New token: {name}").format(name=token), token=token, secret=secret)
        return TemplateResponse(request, "admin/accounts/apitoken/issued.html", context)

    @admin.display(description=gettext_lazy("State"), ordering="revoked_at")
    def state(self, token: ApiToken) -> str:
        return _("Revoked") if token.revoked_at else _("Active")

    @admin.action(description=gettext_lazy("Revoke the selected tokens"))
    def revoke_selected(self, request: HttpRequest, tokens: QuerySet[ApiToken]) -> None:
        revoke(tokens)
        self.message_user(request, _("The selected tokens no longer work."), "success")


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ScopedAdmin):  # type: ignore[misc]  # the stubs differ on get_form
    """Accounts span organizations, so only the installation's administrators see this page."""

    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    readonly_fields = ["last_login"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email", "last_login"]}),
        (
            gettext_lazy("Access"),
            {"fields": ["is_active", "is_superuser"], "description": gettext_lazy("Roles are given under Members.")},
        ),
    ]

    def allows(self, request: HttpRequest, ability: Ability, obj: Any = None) -> bool:
        return request.user.is_superuser
