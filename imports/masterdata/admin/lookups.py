"""For the pages of whatever has steps."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from imports.masterdata.references import live_versions


class WarnsOfEmptyLists(admin.ModelAdmin):
    """A step may be saved before its list is filled, but no job could start."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        owner = form.instance
        try:
            live_versions(owner.organization_id, [step.as_json() for step in owner.steps.all()])
        except ValidationError as error:
            self.message_user(request, " ".join(error.messages), messages.WARNING)
