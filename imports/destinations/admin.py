"""The pages of destinations."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from imports.destinations import asking
from imports.destinations.forms import DestinationForm
from imports.destinations.models import Destination, DestinationEntry
from imports.remotes.forms import CREDENTIAL_FIELDS
from imports.remotes.sender_admin import SenderAdmin, posted_number


@admin.register(Destination)
class DestinationAdmin(SenderAdmin):
    form = DestinationForm
    list_display = ["title", "state", "sends", "content", "url", "sent_at"]
    list_select_related = ["project", "master_list"]
    empty_value_display = _("Never")
    radio_fields = {"content": admin.VERTICAL}
    fieldsets = [
        (None, {"fields": ["name", "organization"]}),
        (_("What to send"), {"fields": ["project", "master_list", "content", "output", "file_name"]}),
        (_("Where to"), {"fields": ["url", "endpoint", "region", *CREDENTIAL_FIELDS]}),
        (_("When"), {"fields": ["pause_minutes", "is_paused"]}),
    ]
    buttons = ("send_everything", "leave_out")

    @admin.display(description=_("project or list"))
    def sends(self, destination: Destination) -> str:
        return str(destination.project or destination.master_list)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Destination]:
        return super().get_queryset(request).defer("receiver_json")

    def log_of(self, row: Destination) -> QuerySet[DestinationEntry]:
        return row.log.all()

    def log_context(self, request: HttpRequest, row: Destination) -> dict[str, Any]:
        is_sending = not row.is_paused and (row.is_busy or row.writer_id is not None)
        return {
            "waiting": row.pushes.count(),
            "first": row.pushes.first(),
            "is_sending": is_sending,
        }

    def send_now(self, request: HttpRequest, destination: Destination) -> str:
        asking.send_now(destination)
        return gettext("Whatever the destination does not have yet is being sent.")

    def send_everything(self, request: HttpRequest, destination: Destination) -> str:
        asking.send_now(destination, everything=True)
        return gettext("The file is being written and sent.")

    def leave_out(self, request: HttpRequest, destination: Destination) -> str:
        asking.leave_out(destination, posted_number(request, "job"), request.user)
        return gettext("This job's output will not be sent.")
