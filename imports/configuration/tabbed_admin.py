"""For a row that has several pages in one frame, such as a list or a supplier. Its settings are one of them."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, TypeVar

from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from imports.accounts.access import Ability
from imports.configuration.history.admin import HistoryAdmin

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class Page(NamedTuple):
    route: str
    name: str
    view: Callable[..., HttpResponseBase]
    ability: Ability
    post: bool


class TabbedAdmin(HistoryAdmin):
    pages: ClassVar[list[Page]]  # each subclass has its own
    add_form_template = "admin/change_form.html"

    @classmethod
    def page(cls, route: str, name: str, ability: Ability = Ability.READ, post: bool = False) -> Callable[[View], View]:
        """Adds `view(admin, request, row, ...)` under a row's address. Apps above this one use it too."""

        def add(view: View) -> View:
            cls.pages.append(Page(route, name, view, ability, post))
            return view

        return add

    def get_urls(self) -> list[URLPattern]:
        view, prefix = self.admin_site.admin_view(self.page_view), f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            *(path(f"<int:pk>/{page.route}", view, {"page": page}, f"{prefix}_{page.name}") for page in self.pages),
            *super().get_urls(),
        ]

    def page_view(self, request: HttpRequest, pk: int, page: Page, **arguments: Any) -> HttpResponseBase:
        row = self.get_or_404(request, pk, page.ability)
        if page.post and request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        return page.view(self, request, row, **arguments)

    def render(self, request: HttpRequest, row: Any, template: str, **context: Any) -> HttpResponse:
        context = self.page_context(request, str(row), **self.frame(request, row) | context)
        return TemplateResponse(request, f"admin/{self.opts.app_label}/{self.opts.model_name}/{template}.html", context)

    def frame(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        """What every one of the row's pages shows."""
        return {
            "may_work": self.allows(request, Ability.WORK, row),
            "may_configure": self.allows(request, Ability.CONFIGURE, row),
        }

    def get_inlines(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.inlines if obj else []

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if edited := kwargs.get("obj"):
            saved = self.get_or_404(request, edited.pk)  # a form with errors has already changed the other
            context |= {"title": str(saved), "subtitle": None, **self.frame(request, saved)}
        else:
            context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().render_change_form(request, context, *args, **kwargs)
