"""The supplier board: the list of suppliers, with what is due and what waits for whom."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.contrib.auth import get_user_model
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Case, Count, F, FloatField, QuerySet, When
from django.db.models.functions import Cast, Lower, NullIf
from django.http import HttpRequest
from django.template.defaultfilters import floatformat
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from imports.accounts.scoped_admin import ScopedAdmin
from imports.jobs.models import Job
from imports.suppliers.admin.attention import STATES, Task, suppliers_in, tasks_of
from imports.suppliers.overdue import DUE_AT

CHOICES = {"attention": _("Needs attention"), "overdue": _("Overdue")} | {n: s.label for n, s in STATES.items()}
LINK = '<a href="{}">{}</a>'


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
        return list(CHOICES.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(suppliers_in(name)) if (name := self.value() or "") in CHOICES else queryset


class OwnerFilter(admin.SimpleListFilter):
    title = _("owner")
    parameter_name = "owner"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
        owners = get_user_model().objects.filter(pk__in=model_admin.get_queryset(request).values("owner"))
        named = [(str(owner.pk), str(owner)) for owner in owners.order_by("username")]
        return [("mine", _("Mine")), ("nobody", _("Nobody")), *named]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if (chosen := self.value()) is None:
            return queryset
        if chosen not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(owner={"mine": request.user.pk, "nobody": None}.get(chosen, chosen))


class BoardRows(ChangeList):
    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet:
        self.request = request
        share = Cast("last_delivery__rows_rejected", FloatField()) / NullIf("last_delivery__rows_read", 0)
        self.root_queryset = (
            self.model_admin.get_queryset(request)
            .alias(due_at=DUE_AT, rejected_share=Cast(share, FloatField()))
            .alias(is_calm=Case(When(suppliers_in("attention"), then=0), default=1))
        )
        rows = super().get_queryset(request, exclude_parameters)
        bulky = [f"last_delivery__{name}" for name in Job.BULKY]
        related = rows.select_related("project", "owner", "live", "last_delivery")
        return related.defer(*bulky, "live__partitions", "guards", "answers", "project__guards")

    def get_ordering(self, request: HttpRequest, queryset: QuerySet) -> list[Any]:
        """Without a choice, those that need attention come first. An empty cell always comes last."""
        if not self.params.get("o"):
            return ["is_calm", Lower("name"), "pk"]
        return [_empty_last(each) for each in super().get_ordering(request, queryset)]

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        tasks = tasks_of(list(self.result_list))
        for supplier in self.result_list:
            supplier.tasks = tasks.get(supplier.pk, [])

    def shortcuts(self) -> list[dict[str, Any]]:
        """Each state that some supplier is in, among those that the other filters leave."""
        suppliers: Any = self.root_queryset
        for spec in self.filter_specs:
            if not isinstance(spec, StateFilter):
                suppliers = spec.queryset(self.request, suppliers)
        suppliers = self.model_admin.get_search_results(self.request, suppliers, self.query)[0]
        counts = suppliers.aggregate(**{f"{name}_count": Count("pk", filter=suppliers_in(name)) for name in CHOICES})
        chosen = self.params.get("state")
        return [
            {"label": label, "count": count, "address": self.get_query_string({"state": n}), "is_on": n == chosen}
            for n, label in CHOICES.items()
            if (count := counts[f"{n}_count"]) or n == chosen
        ]

    def all_states(self) -> str:
        return self.get_query_string(remove=["state"])


def _empty_last(order: Any) -> Any:
    if not isinstance(order, str):
        return order
    return F(order[1:]).desc(nulls_last=True) if order.startswith("-") else F(order).asc(nulls_last=True)


class Board(ScopedAdmin):
    list_display = ["supplier", "waits", "owned_by", "last", "next_delivery", "articles", "rejected"]
    list_display_links = None
    list_filter = [OwnerFilter, "project", StateFilter, "organization"]
    search_fields = ["name", "email", "contact"]
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "admin/suppliers/board.html"

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """A supplier is deleted on its own page, with its articles in view."""
        return {}

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return BoardRows

    @admin.display(description=_("Supplier"), ordering=Lower("name"))
    def supplier(self, row: Any) -> str:
        markup = '<a href="{}"><b>{}</b></a><div class="sdm-hint">{}</div>'
        return format_html(markup, row.get_absolute_url(), row.name, row.project.name)

    @admin.display(description=_("What waits"), ordering="is_calm")
    def waits(self, row: Any) -> str | None:
        tasks = ((task.state.tone, task.address, _wording(task, row)) for task in row.tasks)
        return format_html_join(" ", '<a class="sdm-status sdm-{}" href="{}">{}</a>', tasks) or None

    @admin.display(description=_("Owner"), ordering="owner__username")
    def owned_by(self, row: Any) -> str | None:
        return str(row.owner) if row.owner else None

    @admin.display(description=_("Last delivery"), ordering="last_delivered_at")
    def last(self, row: Any) -> str:
        if not row.last_delivered_at:
            return gettext("None yet")
        day, time = (date_format(timezone.localtime(row.last_delivered_at), part) for part in ("DATE_FORMAT", "H:i"))
        shown = format_html(LINK, row.last_delivery.get_absolute_url(), day) if row.last_delivery else day
        return format_html('{}<div class="sdm-hint">{}</div>', shown, time)

    @admin.display(description=_("Next due"), ordering="due_at")
    def next_delivery(self, row: Any) -> str | None:
        if (due := row.next_due) is None:
            return None
        day = date_format(timezone.localtime(due), "DATE_FORMAT")
        if due >= timezone.now():
            return day
        markup = '{}<div><a class="sdm-status sdm-failed" href="{}">{}</a></div>'
        deliveries = reverse("admin:suppliers_supplier_deliveries", args=[row.pk])
        return format_html(markup, day, deliveries, gettext("Overdue"))

    @admin.display(description=_("Articles"), ordering="live__records")
    def articles(self, row: Any) -> str | None:
        return intcomma(row.live.records) if row.live else None

    @admin.display(description=_("Rejected"), ordering="rejected_share")
    def rejected(self, row: Any) -> str | None:
        if not (job := row.last_delivery) or not job.rows_read:
            return None
        if not job.rows_rejected:
            return "0%"
        share = 100 * job.rows_rejected / job.rows_read
        percent = f"<{floatformat(0.1)}%" if share < 0.1 else f"{floatformat(share, 1)}%"
        return format_html(LINK, f"{job.get_absolute_url()}#rejected", percent)


def _wording(task: Task, supplier: Any) -> str:
    if task.name == "changes":
        words = ngettext("{count} held change", "{count} held changes", supplier.waiting_changes)
        return words.format(count=intcomma(supplier.waiting_changes))
    return str(task.state.label) if task.jobs == 1 else f"{task.state.label} ({task.jobs})"
