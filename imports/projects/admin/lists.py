"""A list's page edits its steps as a project's does."""

from imports.masterdata.admin import MasterDataListAdmin
from imports.masterdata.models import ListStep
from imports.projects.admin.projects import StepInline


class ListStepInline(StepInline):
    model = ListStep  # type: ignore[assignment]


MasterDataListAdmin.inlines = [ListStepInline]
