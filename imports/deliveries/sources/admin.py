"""A source's settings, the list of all sources, and the tab on which a supplier's show with their logs."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from imports.deliveries.sources.forms import SourceForm
from imports.deliveries.sources.models import Source
from imports.remotes.admin_pages import RemoteAdmin
from imports.remotes.forms import CREDENTIAL_FIELDS
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier


@admin.register(Source)
class SourceAdmin(RemoteAdmin):
    form = SourceForm
    list_display = ["supplier", "url", "when", "state"]
    list_select_related = ["supplier"]
    search_fields = ["supplier__name"]
    fieldsets = [
        (None, {"fields": ["supplier", "url"]}),
        (_("Schedule"), {"fields": ["repeat", "weekday", "day", "at", "schedule", "is_paused"]}),
        (_("Credentials, if the server needs any"), {"fields": CREDENTIAL_FIELDS}),
        (_("For a folder on FTP or SFTP"), {"fields": ["pattern", "take_from"]}),
    ]

    class Media:
        css = {"all": ["sources/schedule.css"]}

    @admin.display(description=_("Schedule"))
    def when(self, source: Source) -> str:
        return source.schedule_in_words


@SupplierAdmin.page("sources/", "sources")
def sources(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    return admin.render(request, supplier, "sources", sources=supplier.sources.all())


SupplierAdmin.tabs.append((60, "sources", _("Sources")))
