"""The overview of lists, adding and configuring one, and the frame that all of a list's pages share."""

from typing import Any

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.configuration.tabbed_admin import TabbedAdmin
from imports.masterdata.admin.lookups import WarnsOfEmptyLists
from imports.masterdata.forms import ConfigurationForm
from imports.masterdata.history import LISTS
from imports.masterdata.lookups import users_of
from imports.masterdata.models import ListVersion, MasterDataList
from transformations.options.units import units

TEMPLATES = "admin/masterdata/masterdatalist"


@admin.register(MasterDataList)
class MasterDataListAdmin(WarnsOfEmptyLists, TabbedAdmin):
    documents = LISTS
    list_display = ["list_name", "list_type", "organization", "records", "live_version"]
    list_display_links = None
    list_filter = ["list_type", "organization"]
    search_fields = ["name"]
    change_form_template = f"{TEMPLATES}/configuration.html"
    pages = []

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.columns_view)
        return [path("columns/", view, name="masterdata_masterdatalist_columns"), *super().get_urls()]

    def frame(self, request: HttpRequest, row: MasterDataList) -> dict[str, Any]:
        held = row.versions.filter(number=None).defer("partitions").order_by("-submission").first()
        return super().frame(request, row) | {"master_list": row, "held": held}

    def get_queryset(self, request: HttpRequest) -> QuerySet[MasterDataList]:
        held = ListVersion.objects.filter(master_list=OuterRef("pk"), number=None)
        return super().get_queryset(request).select_related("organization", "live").annotate(has_held=Exists(held))

    @admin.display(description=gettext_lazy("Name"), ordering="name")
    def list_name(self, master_list: Any) -> str:
        held = ' <span class="sdm-status sdm-review">{}</span>' if master_list.has_held else ""
        return format_html(
            '<a href="{}"><b>{}</b></a>' + held, master_list.get_absolute_url(), master_list.name, _("Delivery held")
        )

    @admin.display(description=gettext_lazy("Records"), ordering="live__records")
    def records(self, master_list: MasterDataList) -> str | None:
        return intcomma(master_list.live.records) if master_list.live else None

    @admin.display(description=gettext_lazy("Live version"), ordering="live__published_at")
    def live_version(self, master_list: MasterDataList) -> str:
        if (live := master_list.live) is None:
            return _("Nothing imported yet")
        time = date_format(localtime(live.published_at), "DATETIME_FORMAT")
        return _("{version}, of {time}").format(version=live, time=time)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return list(ConfigurationForm.Meta.fields) if obj else ["name", "organization", "list_type"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs, **({"form": ConfigurationForm} if obj else {}))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *deleted, protected = super().get_deleted_objects(objs, request)
        use = _("{owner}, which looks up values in “{name}”")
        users = [use.format(owner=user, name=each) for each in objs for user in users_of(each)]
        return *deleted, [*protected, *users]

    def columns_view(self, request: HttpRequest) -> JsonResponse:
        """What the editors of steps offer."""
        lists = self.get_queryset(request)
        named = [{"name": it.name, "organization": it.organization_id, "columns": it.columns} for it in lists]
        return JsonResponse({"lists": named, "units": [unit.symbol for unit in units()]})

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        self.message_user(
            request, _("Added “{name}”. Start with a dry run on a sample file.").format(name=obj), "success"
        )
        return redirect("admin:masterdata_masterdatalist_change", obj.pk)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        self.message_user(request, _("Saved. The configuration applies from the next import."), "success")
        return redirect("admin:masterdata_masterdatalist_change", obj.pk)
