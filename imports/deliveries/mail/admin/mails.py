"""The messages that were read, and the page on which a person assigns or dismisses one."""

from contextlib import suppress
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.deliveries.mail import deciding
from imports.deliveries.mail.forms import AssignForm
from imports.deliveries.mail.models import IncomingMail, Mailbox, State
from imports.files import downloads


@admin.register(IncomingMail)
class MailAdmin(ScopedAdmin):
    change_ability = Ability.WORK
    list_display = ["title", "sender", "sent_at", "outcome"]
    list_filter = ["state", "organization"]
    list_select_related = ["supplier"]
    search_fields = ["subject", "sender"]
    actions = ["dismiss"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.download)
        return [
            path("<int:pk>/files/<int:attachment_id>/", view, name="mail_incomingmail_attachment"),
            *super().get_urls(),
        ]

    @admin.display(description=gettext_lazy("Subject"))
    def title(self, mail: IncomingMail) -> str:
        return str(mail)

    @admin.display(description=gettext_lazy("What became of it"))
    def outcome(self, mail: IncomingMail) -> str:
        detail = (mail.supplier or "") if mail.state == State.DELIVERED else mail.reason
        return format_html('<span class="sdm-status sdm-{}">{}</span> {}', mail.tone, mail.get_state_display(), detail)

    @admin.action(description=gettext_lazy("Dismiss the selected messages"), permissions=["change"])
    def dismiss(self, request: HttpRequest, mails: QuerySet[IncomingMail]) -> None:
        for mail in scoped(mails, request.user, Ability.WORK):
            with suppress(ValidationError):  # it does not wait
                deciding.dismiss(mail, request.user)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        mailboxes = scoped(Mailbox.objects.all(), request.user)
        may_configure = self.allows(request, Ability.CONFIGURE)
        return super().changelist_view(request, {"has_mailbox": mailboxes.exists(), "may_configure": may_configure})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        mail = self.get_or_404(request, object_id)
        may_work, may_configure = (self.allows(request, each, mail) for each in (Ability.WORK, Ability.CONFIGURE))
        is_posted = request.method == "POST"
        if is_posted and not may_work:
            raise PermissionDenied
        form = AssignForm(request.POST if is_posted else None, mail=mail, may_remember=may_configure)
        if is_posted and (response := self._decide(request, mail, form)):
            return response
        attachments = mail.attachments.select_related("upload", "job")
        may_decide = may_work and mail.state != State.DELIVERED
        context = self.page_context(request, str(mail), mail=mail, attachments=attachments, form=form)
        return TemplateResponse(request, "admin/mail/incomingmail/mail.html", context | {"may_decide": may_decide})

    def _decide(self, request: HttpRequest, mail: IncomingMail, form: AssignForm) -> HttpResponse | None:
        try:
            if "dismiss" in request.POST:
                deciding.dismiss(mail, request.user)
                messages.success(request, _("The message was dismissed."))
                return redirect("admin:mail_incomingmail_changelist")
            if mail.state == State.DELIVERED:
                raise ValidationError(deciding.DECIDED)
            if not form.is_valid():
                return None
            form.save(request.user)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect(mail)

    def download(self, request: HttpRequest, pk: int, attachment_id: int) -> HttpResponseBase:
        upload = get_object_or_404(self.get_or_404(request, pk).attachments, pk=attachment_id).upload
        return downloads.attachment(upload.file.name, upload.name)
