"""The overview of lists, adding and configuring one, and the frame that all of a list's pages share."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timezone import localtime

from imports.accounts.access import Ability
from imports.configuration.history.admin import HistoryAdmin
from imports.masterdata.admin.lookups import WarnsOfEmptyLists
from imports.masterdata.forms import ConfigurationForm
from imports.masterdata.history import LISTS
from imports.masterdata.lookups import users_of
from imports.masterdata.models import ListVersion, MasterDataList

TEMPLATES = "admin/masterdata/masterdatalist"
View = TypeVar("View", bound=Callable[..., HttpResponseBase])


@admin.register(MasterDataList)
class MasterDataListAdmin(WarnsOfEmptyLists, HistoryAdmin):
    documents = LISTS
    list_display = ["list_name", "list_type", "organization", "records", "live_version"]
    list_display_links = None
    list_filter = ["list_type", "organization"]
    search_fields = ["name"]
    add_form_template = "admin/change_form.html"
    change_form_template = f"{TEMPLATES}/configuration.html"
    pages: ClassVar[list[tuple[str, str, dict[str, Any]]]] = []

    @classmethod
    def page(cls, route: str, name: str, ability: Ability = Ability.READ, post: bool = False) -> Callable[[View], View]:
        """Adds `view(admin, request, master_list, ...)` under a list's address. Apps above this one use it too."""

        def add(view: View) -> View:
            cls.pages.append((route, name, {"view": view, "ability": ability, "post": post}))
            return view

        return add

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.page_view)
        return [
            *(
                path(f"<int:pk>/{route}", view, how, f"masterdata_masterdatalist_{name}")
                for route, name, how in self.pages
            ),
            path("columns/", self.admin_site.admin_view(self.columns_view), name="masterdata_masterdatalist_columns"),
            *super().get_urls(),
        ]

    def page_view(
        self, request: HttpRequest, pk: int, view: Callable[..., Any], ability: Ability, post: bool, **arguments: Any
    ) -> HttpResponseBase:
        master_list = self.get_or_404(request, pk, ability)
        if post and request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        return view(self, request, master_list, **arguments)

    def render(self, request: HttpRequest, master_list: MasterDataList, template: str, **context: Any) -> HttpResponse:
        context = self.page_context(request, str(master_list), **self._frame(request, master_list), **context)
        return TemplateResponse(request, f"{TEMPLATES}/{template}.html", context)

    def _frame(self, request: HttpRequest, master_list: MasterDataList) -> dict[str, Any]:
        return {
            "master_list": master_list,
            "held": master_list.versions.filter(number=None).defer("partitions").order_by("-submission").first(),
            "may_work": self.allows(request, Ability.WORK, master_list),
            "may_configure": self.allows(request, Ability.CONFIGURE, master_list),
        }

    def get_queryset(self, request: HttpRequest) -> QuerySet[MasterDataList]:
        held = ListVersion.objects.filter(master_list=OuterRef("pk"), number=None)
        return super().get_queryset(request).select_related("organization", "live").annotate(has_held=Exists(held))

    @admin.display(description="Name", ordering="name")
    def list_name(self, master_list: Any) -> str:
        held = ' <span class="sdm-status sdm-review">Delivery held</span>' if master_list.has_held else ""
        return format_html('<a href="{}"><b>{}</b></a>' + held, master_list.get_absolute_url(), master_list.name)

    @admin.display(ordering="live__records")
    def records(self, master_list: MasterDataList) -> str | None:
        return intcomma(master_list.live.records, use_l10n=False) if master_list.live else None

    @admin.display(ordering="live__published_at")
    def live_version(self, master_list: MasterDataList) -> str:
        if (live := master_list.live) is None:
            return "Nothing imported yet"
        return f"{live}, of {date_format(localtime(live.published_at), 'DATETIME_FORMAT')}"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return list(ConfigurationForm.Meta.fields) if obj else ["name", "organization", "list_type"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs, **({"form": ConfigurationForm} if obj else {}))

    def get_inlines(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.inlines if obj else []

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *deleted, protected = super().get_deleted_objects(objs, request)
        users = [f"{user}, which looks up values in “{each}”" for each in objs for user in users_of(each)]
        return *deleted, [*protected, *users]

    def columns_view(self, request: HttpRequest) -> JsonResponse:
        """What the editor of a lookup step offers."""
        lists = self.get_queryset(request)
        return JsonResponse(
            {"lists": [{"name": it.name, "organization": it.organization_id, "columns": it.columns} for it in lists]}
        )

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if edited := kwargs.get("obj"):
            saved = self.get_or_404(request, edited.pk)  # a form with errors has already changed the other
            context |= {
                "title": str(saved),
                "subtitle": None,
                **self._frame(request, saved),
            }
        else:
            context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        self.message_user(request, f"Added “{obj}”. Start with a dry run on a sample file.", "success")
        return redirect("admin:masterdata_masterdatalist_change", obj.pk)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        self.message_user(request, "Saved. The configuration applies from the next import.", "success")
        return redirect("admin:masterdata_masterdatalist_change", obj.pk)
