"""Dry runs of an input format or a project's steps: each stage's before and after, and nothing saved."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.configuration.configured import ProblemError
from imports.configuration.ownership import check_same_organization
from imports.files.limits import configured_limits
from imports.files.models import InputFormat, OutputFormat
from imports.jobs.attempt import Attempt
from imports.jobs.first_rows import show_first_rows
from imports.jobs.models import Job, Status
from imports.jobs.requests import Unchecked
from imports.jobs.waking import QUICK_QUEUE
from imports.projects.plans import FormatChoice, ProjectRequest
from imports.projects.suggestions import suggest
from transformations import ConfigError, InputFile, Plan, Refusal
from transformations.messages.errors import Problem
from transformations.review.walkthrough import Walkthrough, fitting_formats


class ProjectDryRun(ProjectRequest):
    kind = "project_dry_run"
    label = gettext_lazy("Dry run of a format or project")
    queue = QUICK_QUEUE
    is_short_lived = True

    steps: Unchecked = None  # they stand in for the project's
    output_formats: list[int] | None = None  # and so do these
    suggest: bool = False  # stop before the first mapping step, and propose its sources

    @property
    def is_about_steps(self) -> bool:
        return self.format is None

    def freeze(self, job: Job) -> None:
        super().freeze(job)
        if isinstance(self.format, dict):
            job.plan["formats"] = [{**self.format, "name": self.format.get("name") or _("This format")}]
        if self.steps is not None:
            job.plan["steps"] = self.steps
        if self.output_formats is not None:
            outputs = OutputFormat.objects.filter(pk__in=self.output_formats)
            check_same_organization(job.organization_id, "output_formats", *outputs)
            job.plan["outputs"] = [output.as_json() for output in outputs]
        self.check_plan(job)

    def check_plan(self, job: Job) -> None:
        try:
            plan = Plan.parse(job.plan)
        except ConfigError as error:
            raise ValidationError(_by_field(error)) from None
        self.freeze_lists(job)
        job.target_name = job.target_name or (plan.formats[0].name if plan.must_fit else "")

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        plan = Plan.parse(attempt.job.plan)
        if self.suggest:
            suggest(attempt, files, plan)
            return
        show_first_rows(attempt, files)
        walkthrough = Walkthrough()
        attempt.findings["walkthrough"] = walkthrough.stages
        try:
            result = attempt.convert(files, walkthrough.observe)
        except Refusal as refusal:
            attempt.findings["overlaps"] = _overlaps(attempt, files[0], plan, refusal.format, self.input_format)
            raise
        attempt.findings["overlaps"] = _overlaps(attempt, files[0], plan, result.report.format, self.input_format)
        attempt.finish(Status.DONE, attempt.store(result))


def _by_field(error: ConfigError) -> dict[str, list[ValidationError]]:
    errors: dict[str, list[ValidationError]] = {}
    for problem in error.problems:
        path, message = problem.path, problem.message
        if path[:1] == ("formats",):
            errors.setdefault("format", []).append(ProblemError(Problem(path[2:], message)))
        else:
            errors.setdefault("steps", []).append(ProblemError(Problem(path[1:], message)))
    return errors


def _overlaps(
    attempt: Attempt, file: InputFile, plan: Plan, used: str | None, own: FormatChoice
) -> dict[str, list[str]]:
    """The other formats that fit too: those tried `earlier` than the one used, and those that it hides, `later`."""
    if used is None or plan.articles:  # no other format competes with a supplier's own
        return {"earlier": [], "later": []}
    job = attempt.job
    saved = list(InputFormat.objects.filter(organization_id=job.organization_id, supplier_links=None))
    is_own = (lambda found: found.pk == own) if plan.must_fit else (lambda found: found.name == used)
    place = next((index for index, found in enumerate(saved) if is_own(found)), len(saved))  # a new format goes last
    others: dict[str, Any] = {"earlier": saved[:place] if plan.must_fit else [], "later": saved[place + 1 :]}
    return {
        side: fitting_formats(
            file,
            Plan.parse({"formats": [found.as_json() for found in formats]}).formats,
            configured_limits(),
            attempt.report_progress,
        )
        for side, formats in others.items()
    }
