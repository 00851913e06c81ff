"""The e-mails that SDM has written. Without a mail server, this is where they are read."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, may_manage_account, scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.deliveries.links.tokens import address
from imports.notifications.models import Mail
from imports.notifications.passwords import password_path
from imports.notifications.writing import send_soon


@admin.register(Mail)
class MailAdmin(ScopedAdmin):
    view_ability = Ability.WORK
    list_display = ["subject", "to", "state", "created_at"]
    list_filter = ["state", "organization"]
    search_fields = ["subject", "to"]
    actions = ["send_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Mail]:
        mails = super().get_queryset(request)
        return mails if request.user.is_superuser else mails.exclude(account__is_superuser=True)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_resend_permission(self, request: HttpRequest) -> bool:
        return settings.SDM_HAS_MAIL_SERVER and self.allows(request, Ability.CONFIGURE)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"has_mail_server": settings.SDM_HAS_MAIL_SERVER})

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        mail = self.get_or_404(request, object_id)
        context = self.page_context(request, mail.subject, mail=mail, link=self._link(request, mail))
        return TemplateResponse(request, "admin/notifications/mail/mail.html", context)

    def _link(self, request: HttpRequest, mail: Mail) -> str | None:
        """Only of an e-mail that did not go out, and only to whoever could set that password anyway."""
        account, oldest = mail.account, timezone.now() - timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
        if not account or mail.state == Mail.State.SENT or not may_manage_account(request.user, account):
            return None
        if account.former_organizations.exists() and not request.user.is_superuser:
            return None  # another organization may take the account back, and trusts its password
        if mail.created_at < oldest or (
            account.has_usable_password() and mail.created_at < (account.password_set_at or oldest)
        ):
            return None
        return address(request, password_path(account))

    @admin.action(description=gettext_lazy("Send again"), permissions=["resend"])
    @transaction.atomic
    def send_again(self, request: HttpRequest, mails: QuerySet[Mail]) -> None:
        chosen = scoped(mails, request.user, Ability.CONFIGURE).exclude(to="").filter(account=None)
        organizations = set(chosen.values_list("organization", flat=True))
        count = chosen.update(state=Mail.State.WAITING, error="")
        for organization_id in organizations:
            send_soon(organization_id)
        self.message_user(request, _("E-mails that will be sent again: {count}.").format(count=count))
