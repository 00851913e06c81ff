"""The page of delivered files, and what became of each."""

from typing import Any

from django.contrib import admin
from django.db.models import Prefetch, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.deliveries.sftp.models import Delivery, Gone, Outcome, State
from imports.files.downloads import attachment
from imports.jobs.models import Job

FINISHED = Q(state=State.FINISHED)
SELECTIONS = {
    "folder": (_("In the folder now"), FINISHED & Q(gone="")),
    "unmatched": (
        _("Matched no list"),
        FINISHED & Q(due_at=None, outcomes=None, supplier=None) & ~Q(gone=Gone.RENAMED),
    ),
    "unfinished": (_("Upload not finished"), ~FINISHED),
}


class Selection(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "show"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, str(label)) for name, (label, rows) in SELECTIONS.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> QuerySet[Delivery]:
        chosen = SELECTIONS.get(self.value() or "")
        return queryset.filter(chosen[1]) if chosen else queryset


def outcomes() -> QuerySet[Outcome]:
    """With all that parts/decision.html shows."""
    bulky = (*(f"job__{name}" for name in Job.BULKY), "master_list__config", "job__version__partitions")
    return Outcome.objects.select_related("job__version", "master_list").defer(*bulky)


def with_jobs(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """With all that parts/fate.html shows."""
    by_list, jobs = outcomes().order_by("master_list__name"), Job.objects.defer(*Job.BULKY)
    return deliveries.prefetch_related(Prefetch("outcomes", by_list), Prefetch("job", jobs), "supplier")


@admin.register(Delivery)
class DeliveryAdmin(ScopedAdmin):
    list_display = ["file", "what_became_of_it", "arrived"]
    list_display_links = None
    list_select_related = ["organization"]
    list_filter = [Selection, "organization", "arrived_at"]
    search_fields = ["name"]
    list_per_page = 50

    class Media:
        css = {"all": ["sftp/sftp.css"]}

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return with_jobs(super().get_queryset(request))

    @admin.display(description=_("File"), ordering="name")
    def file(self, delivery: Delivery) -> str:
        return render_to_string("admin/sftp/parts/file.html", {"delivery": delivery})

    @admin.display(description=_("What became of it"))
    def what_became_of_it(self, delivery: Delivery) -> str:
        return render_to_string("admin/sftp/parts/fate.html", {"delivery": delivery})

    @admin.display(description=_("Arrived"), ordering="arrived_at")
    def arrived(self, delivery: Delivery) -> str:
        return date_format(localtime(delivery.arrived_at), "DATETIME_FORMAT")

    def get_urls(self) -> list[URLPattern]:
        download = self.admin_site.admin_view(self.download_view)
        return [path("<int:pk>/download/", download, name="sftp_delivery_download"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"may_manage_keys": self.allows(request, Ability.MANAGE_KEYS)})

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """A file's row in the list says all that is known of it."""
        return redirect(reverse("admin:sftp_delivery_changelist", query={"id": self.get_or_404(request, object_id).pk}))

    def download_view(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        delivery = self.get_or_404(request, pk)
        if not delivery.is_finished or delivery.upload is None:
            raise Http404
        return attachment(delivery.upload.file.name, delivery.name)
