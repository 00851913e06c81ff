"""Dry runs of an input format or a project's steps: each stage's before and after, and nothing saved."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError

from imports.configuration.configured import ProblemError
from imports.files.limits import configured_limits
from imports.files.models import InputFormat
from imports.jobs.attempt import Attempt
from imports.jobs.models import FormatChoice, Job, Status, check_same_organization
from imports.projects.suggestions import suggest
from transformations import ConfigError, InputFile, Plan, Refusal
from transformations.messages.errors import Problem
from transformations.messages.hints import suggestion
from transformations.review.walkthrough import Walkthrough, fitting_formats

DRAFT_KEYS = ("format", "steps", "suggest")
UNNAMED = "This format"


def freeze(job: Job) -> None:
    """The draft's `steps` stand in for the project's, and its `format` for the job's input format.

    With `suggest`, the run stops before the first mapping step and proposes its sources.
    """
    for key in job.draft.keys() - set(DRAFT_KEYS):
        raise ValidationError({key: f"A dry run has no such setting. {suggestion(key, DRAFT_KEYS)}"})
    check_same_organization(job.organization_id, "project", job.project)
    check_same_organization(job.organization_id, "input_format", job.input_format)
    saved = InputFormat.objects.filter(organization_id=job.organization_id)
    if job.format_choice == FormatChoice.NONE:
        saved = saved.none()
    tried = job.draft.get("format", job.input_format and job.input_format.as_json())
    if isinstance(tried, dict):
        tried = {**tried, "name": tried.get("name") or UNNAMED}
    job.target_name = str(job.project or job.input_format or "")
    job.plan = {
        "formats": [found.as_json() for found in saved] if tried is None else [tried],
        "must_fit": tried is not None,
        "steps": job.draft.get("steps", [step.as_json() for step in job.project.steps.all()] if job.project else []),
        "outputs": [output.as_json() for output in job.project.output_formats.all()] if job.project else [],
    }
    try:
        Plan.parse(job.plan)
    except ConfigError as error:
        raise ValidationError(_by_draft_key(error)) from None


def _by_draft_key(error: ConfigError) -> dict[str, list[ValidationError]]:
    errors: dict[str, list[ValidationError]] = {}
    for problem in error.problems:
        path, message = problem.path, problem.message
        if path[:1] == ("formats",):
            errors.setdefault("format", []).append(ProblemError(Problem(path[2:], message)))
        else:
            errors.setdefault("steps", []).append(ProblemError(Problem(path[1:], message), shown_under=path[:1]))
    return errors


def work(attempt: Attempt, files: Sequence[InputFile]) -> None:
    plan = Plan.parse(attempt.job.plan)
    if attempt.job.draft.get("suggest"):
        suggest(attempt, files, plan)
        return
    walkthrough = Walkthrough()
    attempt.findings["walkthrough"] = walkthrough.stages
    try:
        result = attempt.convert(files, walkthrough.observe)
    except Refusal as refusal:
        attempt.findings["overlaps"] = _overlaps(attempt, files[0], plan, refusal.format)
        raise
    attempt.findings["overlaps"] = _overlaps(attempt, files[0], plan, result.report.format)
    attempt.finish(Status.DONE, attempt.store(result))


def _overlaps(attempt: Attempt, file: InputFile, plan: Plan, used: str | None) -> dict[str, list[str]]:
    """The other formats that fit too: those tried `earlier` than the one used, and those that it hides, `later`."""
    if used is None:
        return {"earlier": [], "later": []}
    job = attempt.job
    saved = list(InputFormat.objects.filter(organization_id=job.organization_id))
    is_own = (lambda found: found.pk == job.input_format_id) if plan.must_fit else (lambda found: found.name == used)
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
