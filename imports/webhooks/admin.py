"""The pages of webhooks."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from imports.accounts.access import Ability
from imports.jobs.models import EventType
from imports.remotes.credentials import unseal
from imports.remotes.forms import AddressForm
from imports.remotes.sender_admin import SenderAdmin, posted_number
from imports.webhooks.models import Call, Webhook

NEW_SECRET = "webhook_with_new_secret"  # in the session: whose secret its page is still to show


class WebhookForm(AddressForm):
    private_key = host_key = None  # type: ignore[assignment]
    events = forms.MultipleChoiceField(
        label=_("Events"),
        choices=lambda: [(event.value, f"{event.label} ({event.value})") for event in EventType],
        widget=forms.CheckboxSelectMultiple({"class": "radiolist"}),
    )
    renew_secret = forms.BooleanField(
        label=_("Make a new secret"), required=False, help_text=_("Calls are then no longer signed with the old one.")
    )

    class Meta:
        help_texts = {"is_paused": _("While it is paused, new events are not recorded for it.")}


@admin.register(Webhook)
class WebhookAdmin(SenderAdmin):
    view_ability = Ability.CONFIGURE  # an address is often all that a receiver asks for
    form = WebhookForm
    list_display = ["title", "state", "url", "listens_to", "organization"]
    list_select_related = ["organization"]
    buttons = ("send_again",)

    @admin.display(description=_("events"))
    def listens_to(self, webhook: Webhook) -> str:
        return ", ".join(webhook.events)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        own = ["name", "organization", "url", "events", *(["is_paused", "renew_secret"] if obj else [])]
        signing_in = {"fields": ["username", "password", "token", "forget_credentials"], "classes": ["collapse"]}
        return [(None, {"fields": own}), (_("If the receiver asks for credentials"), signing_in)]

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not change or form.cleaned_data["renew_secret"]:
            obj.renew_secret()
            request.session[NEW_SECRET] = obj.pk

    def log_of(self, row: Webhook) -> QuerySet[Call]:
        return row.calls.all()

    def log_context(self, request: HttpRequest, row: Webhook) -> dict[str, Any]:
        context: dict[str, Any] = {"undelivered": row.calls.exclude(error="").count()}
        if request.session.get(NEW_SECRET) == row.pk:
            del request.session[NEW_SECRET]
            context |= {"secret": unseal(row.secret).token}
        return context

    def send_again(self, request: HttpRequest, webhook: Webhook) -> str:
        if not webhook.send_again(webhook.calls.filter(pk=posted_number(request, "call"))):
            raise forms.ValidationError(gettext("This call is no longer in the log."))
        return gettext("The call is being sent again.")

    def send_now(self, request: HttpRequest, webhook: Webhook) -> str:
        webhook.send_again(webhook.calls.exclude(error=""))
        return gettext("The undelivered calls are being sent.")
