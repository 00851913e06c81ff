"""How projects and their jobs rely on formats, and jobs on their project."""

import json
import re

from django.db.models import Q, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from imports.configuration.history.renames import exceptions_in
from imports.configuration.uses import Use, use_of
from imports.files.models import InputFormat, OutputFormat
from imports.jobs.models import Job
from imports.projects.models import Project, Step
from imports.projects.runs import ProjectRun
from transformations.names import fold


@use_of(OutputFormat)
def projects_writing(output: OutputFormat) -> Use:
    return Use(_("New jobs of these projects will no longer offer this file:"), output.project_set.all())


@use_of(InputFormat)
def projects_with_exceptions(read_with: InputFormat) -> Use:
    steps = Step.objects.filter(project__organization_id=read_with.organization_id, type="mapping")
    naming = [
        step.project_id
        for step in steps
        if any(fold(found["format"]) == fold(read_with.name) for found in exceptions_in(step.params))
    ]
    consequence = _("The mappings of these projects have exceptions for it, which will no longer apply:")
    return Use(consequence, Project.objects.filter(pk__in=naming))


@use_of(InputFormat)
def jobs_reading(read_with: InputFormat) -> Use:
    """The JSON is searched as text. The pattern leaves out the formats that a report names as not fitting."""
    jobs = Job.objects.filter(organization_id=read_with.organization_id, kind=ProjectRun.kind).only("name")
    jobs = jobs.alias(asked=Cast("request_json", TextField()), reported=Cast("report", TextField()))
    named = f'"format": {json.dumps(read_with.name)}'
    was_read = Q(reported__contains=named) & Q(reported__regex=re.escape(named) + '(?!, "reason")')
    consequence = _("These jobs were read with it. They keep their results, but such files can no longer use it:")
    return Use(consequence, jobs.filter(Q(asked__contains=f'"input_format": {read_with.pk},') | was_read))


@use_of(Project)
def jobs_of(project: Project) -> Use:
    consequence = _("These jobs keep their results, but cannot be run again unless the project is brought back:")
    return Use(consequence, project.jobs.only("name", "project"))
