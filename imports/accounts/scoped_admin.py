"""Base classes that apply the role rule and the scoping rule to everything an admin class shows or accepts."""

import re
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.options import BaseModelAdmin
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import CASCADE, Model, QuerySet
from django.forms import BaseInlineFormSet, ModelChoiceField
from django.http import Http404, HttpRequest
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, may, organization_id_of, scoped

FILTER_COMPARISON = re.compile("(__id)?(__(exact|in|isnull|gte|lt))?$")


class ScopedFilter(admin.RelatedFieldListFilter):
    """A list filter on a foreign key. Django's own would name every organization's rows."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.empty_value_display = SafeString(_("None"))

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        rows = scoped(field.related_model._default_manager.all(), request.user, model_admin.view_ability)
        return [(row.pk, str(row)) for row in rows]


class ScopedMixin(BaseModelAdmin):
    view_ability = Ability.READ
    change_ability = Ability.CONFIGURE
    view_on_site: Any = False

    def allows(self, request: HttpRequest, ability: Ability, obj: Model | None = None) -> bool:
        return may(request.user, ability, organization_id_of(obj) if obj and obj.pk else None)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return scoped(super().get_queryset(request), request.user, self.view_ability)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, self.view_ability)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.allows(request, self.view_ability, obj)

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.allows(request, self.change_ability, obj)

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.allows(request, self.change_ability, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.allows(request, self.change_ability, obj)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        """A choice field's queryset is both what its dropdown shows and which posted ids it accepts."""
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if isinstance(field, ModelChoiceField) and field.queryset is not None:
            field.queryset = choices = scoped(field.queryset, request.user, self.change_ability)
            field.widget = getattr(field.widget, "widget", field.widget)  # without the add and edit pop-ups
            if db_field.name == "organization" and len(first_two := choices[:2]) == 1:
                field.initial, field.empty_label = first_two[0].pk, None
        return field


class ScopedAdmin(ScopedMixin, admin.ModelAdmin):
    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        relations = {field.name for field in self.opts.get_fields() if field.is_relation}
        return [(entry, ScopedFilter) if entry in relations else entry for entry in super().get_list_filter(request)]

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """Only the page's own filters. Django would run any comparison on any column, regular expressions included."""
        offered = [getattr(entry, "parameter_name", entry) for entry in self.list_filter]
        return FILTER_COMPARISON.sub("", lookup) in ["id", *offered]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not all(re.fullmatch("[0-9]{1,18}", pk) for pk in request.POST.getlist(ACTION_CHECKBOX_NAME)):
            raise BadRequest("A selected row is not an id.")
        title = capfirst(self.opts.verbose_name_plural)  # in place of "Select ... to change"
        return super().changelist_view(request, {"title": title, **(extra_context or {})})

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if obj and "organization" in form.base_fields:
            # Nothing moves between organizations. Disabled, not read-only, so that unique names are still checked.
            form.base_fields["organization"].disabled = True
        return form

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Names what was chosen, and has the database count what goes with it. Django would load every row."""
        counts = {self.opts.verbose_name_plural: len(objs), **self.count_related(objs, CASCADE)}
        # What refuses the deletion is looked for once it is confirmed, which loads those rows anyway.
        is_confirmed = bool(request.POST.get("post") if isinstance(objs, QuerySet) else request.POST)
        lacking, protected = super().get_deleted_objects(objs, request)[2:] if is_confirmed else (set(), [])
        return [str(row) for row in objs], counts, lacking, protected[:100]

    def count_related(self, objs: Any, *on_delete: Any) -> dict[Any, int]:
        relations: Any = self.opts.related_objects
        counts = {}
        for relation in relations:
            rows = relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": objs})
            name = rows.model._meta.verbose_name_plural
            is_known_to_users = "verbose_name" in rows.model._meta.original_attrs
            if relation.on_delete in on_delete and is_known_to_users and (count := rows.count()):
                counts[name] = count
        return counts

    def get_or_404(self, request: HttpRequest, object_id: Any, ability: Ability | None = None) -> Any:
        """The row for a view of our own: 404 if it is out of the user's reach, 403 if their role falls short."""
        row = self.get_object(request, str(object_id))
        if row is None:
            raise Http404
        if not self.allows(request, ability or self.view_ability, row):
            raise PermissionDenied
        return row

    def page_context(self, request: HttpRequest, title: str, **context: Any) -> dict[str, Any]:
        """What a template that extends admin/page.html needs."""
        request.current_app = self.admin_site.name
        return {**self.admin_site.each_context(request), "opts": self.opts, "title": title, **context}


class PostedRows(BaseInlineFormSet):
    def total_form_count(self) -> int:
        """A form that merely claims thousands of rows would take seconds to show again."""
        claimed = super().total_form_count()
        return min(claimed, len(self.data)) if self.is_bound else claimed


class ScopedInline(ScopedMixin, admin.StackedInline):
    formset = PostedRows
    extra = 0
