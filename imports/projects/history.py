"""A project with its steps as one document, so that its history also knows their order and the deleted ones."""

from typing import Any

from django.db.models.signals import m2m_changed, post_save, pre_delete
from django.utils.translation import gettext as _

from imports.configuration.history.documents import Document, Documents, save_checked
from imports.configuration.history.recording import record, track
from imports.configuration.history.steps import track_steps, write_steps
from imports.files.history import OUTPUT_FORMATS
from imports.files.models import OutputFormat
from imports.projects.models import Project, Step
from transformations.names import quote


class ProjectDocuments(Documents):
    def of(self, row: Any) -> Document:
        return {
            "name": row.name,
            "steps": [step.as_json() for step in row.steps.all()],
            "output_formats": [output.name for output in row.output_formats.all()],
            "key": row.key,
            "guards": row.guards,
        }

    def write(self, row: Any, document: Document) -> list[str]:
        row.name = document.get("name", "")
        # A version from before there were guards must not switch them off.
        row.key, row.guards = document.get("key", row.key), document.get("guards", row.guards)
        save_checked(row)
        write_steps(row, document)
        names = document.get("output_formats", [])
        outputs = [found for found in OutputFormat.objects.filter(organization=row.organization) if found.name in names]
        row.output_formats.set(outputs)
        missing = [name for name in names if name not in [output.name for output in outputs]]
        return [
            _("There is no output format {name}, so the project goes without it.").format(name=quote(name))
            for name in missing
        ]


PROJECTS = ProjectDocuments(
    Project, {"name": str, "steps": list, "output_formats": list, "key": list, "guards": list}, links=("jobs",)
)


def track_projects() -> None:
    track(PROJECTS)
    track(OUTPUT_FORMATS)  # first, so that its deletion is recorded while it still has its projects
    track_steps(PROJECTS, Step)
    m2m_changed.connect(_outputs_changed, Project.output_formats.through)
    post_save.connect(_output_saved, OutputFormat)
    pre_delete.connect(_output_going, OutputFormat)


def _outputs_changed(instance: Any, action: str, reverse: bool, pk_set: set[int] | None, **kwargs: Any) -> None:
    if action.startswith("post_"):
        for pk in (pk_set or ()) if reverse else [instance.pk]:
            record(PROJECTS, pk)


def _output_saved(instance: OutputFormat, raw: bool, **kwargs: Any) -> None:
    """A project's document names its output formats, so renaming one changes it."""
    for project in () if raw else Project.objects.filter(output_formats=instance):
        record(PROJECTS, project.pk)


def _output_going(instance: OutputFormat, **kwargs: Any) -> None:
    for project in Project.objects.filter(output_formats=instance):
        project.output_formats.remove(instance)
