"""A mailbox's settings and its log."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from imports.accounts.access import Ability
from imports.deliveries.mail.forms import MailboxForm
from imports.deliveries.mail.models import Mailbox
from imports.remotes.admin_pages import RemoteAdmin


@admin.register(Mailbox)
class MailboxAdmin(RemoteAdmin):
    form = MailboxForm
    fields = ["organization", "email", "url", "username", "password", "checked_by", "take_from", "is_paused"]
    list_display = ["email", "url", "organization", "state"]
    list_select_related = ["organization"]

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<int:pk>/log/", self.admin_site.admin_view(self.log), name="mail_mailbox_log"),
            *super().get_urls(),
        ]

    def log(self, request: HttpRequest, pk: int) -> HttpResponse:
        mailbox = self.get_or_404(request, pk)
        context = self.page_context(
            request,
            str(mailbox),
            remote=mailbox,
            may_work=self.allows(request, Ability.WORK, mailbox),
            may_configure=self.allows(request, Ability.CONFIGURE, mailbox),
        )
        return TemplateResponse(request, "admin/mail/mailbox/log.html", context)
