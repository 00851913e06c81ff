"""Calls the engine for a supplier's job, and says what the resulting version was made from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.utils import timezone

from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Publication
from imports.masterdata.references import opened
from imports.suppliers.freshness import Recipe
from imports.suppliers.versions import SupplierVersion
from transformations import InputFile, Plan, Refusal
from transformations.catalogue import delivering
from transformations.catalogue.delivering import NextVersion
from transformations.catalogue.settling import Stamp
from transformations.catalogue.version import ArticleVersion
from transformations.context import Context
from transformations.messages.message import Message
from transformations.pipeline import context_for
from transformations.table.arrays import Text

Cause = SupplierVersion.Cause


def deliver(
    attempt: Attempt, job: Job, plan: dict[str, Any], files: Sequence[InputFile], before: ArticleVersion
) -> NextVersion:
    with _context(attempt, job, parsed := Plan.parse(plan)) as context:
        later = job.request.later_deliveries(job).filter(publication=Publication.PUBLISHED)
        context.later_jobs = [
            str(pk) for pk in (*later.values_list("pk", flat=True), *job.request_json.get("newer_updates", ()))
        ]
        return delivering.deliver(files, parsed, before, _stamp(job), context, attempt.trace.observe)


def rework(
    attempt: Attempt, job: Job, before: ArticleVersion, approved: Text | None = None, settings_of: Job | None = None
) -> NextVersion:
    """Corrections name the rows of a file, so they have no part in this."""
    plan = Plan.parse((settings_of or job).plan | {"corrections": {}})
    with _context(attempt, settings_of or job, plan) as context:
        return delivering.rework(plan, before, _stamp(job), context, approved)


def recipe_of(job: Job) -> Recipe:
    rules, asked = job.plan["articles"], job.request_json
    return Recipe.of(
        rules["key"], job.plan["steps"], rules["own_steps"], asked["lists"], asked.get("choices_changed", 0)
    )


def lineage(job: Job, made: NextVersion, base: SupplierVersion | None, cause: str) -> dict[str, Any]:
    """The fields of a version that was made from `base`. Raises Refusal if the two do not go together."""
    recipe = recipe_of(job)
    if base and made.is_update:
        if base.key != job.plan["articles"]["key"]:
            raise Refusal(Message("key_changed"))
        mixed = recipe.beside(earlier := Recipe.stored(base.made_with))
        recipe = Recipe(earlier.choosing, recipe.computing) if cause == Cause.RECOMPUTATION else mixed
    return {"base": base, "cause": cause, "made_with": str(recipe)}


@contextmanager
def _context(attempt: Attempt, job: Job, plan: Plan) -> Iterator[Context]:
    with opened(job.request_json["lists"], job) as lists:
        yield context_for(plan, lists, configured_limits(), attempt.report_progress)


def _stamp(job: Job) -> Stamp:
    return Stamp(str(job.pk), timezone.now().isoformat(timespec="seconds"))
