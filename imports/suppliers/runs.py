"""Calls the engine for a supplier's job, and says what the resulting version was made from."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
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
from transformations.catalogue.version import ArticleVersion, keys
from transformations.context import Context
from transformations.messages.message import Message
from transformations.pipeline import context_for
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.supplied import KEY, SUPPLIED, is_among

Cause = SupplierVersion.Cause


def deliver(
    attempt: Attempt, job: Job, plan: dict[str, Any], files: Sequence[InputFile], before: ArticleVersion
) -> NextVersion:
    with _context(attempt, job, parsed := Plan.parse(plan)) as context:
        later = job.request.later_deliveries(job).filter(publication=Publication.PUBLISHED)
        context.later_jobs = [
            str(pk) for pk in (*later.values_list("pk", flat=True), *job.request_json.get("newer_updates", ()))
        ]
        context.deleted_later = _deleted_by(context.later_jobs, before)
        return delivering.deliver(files, parsed, before, _stamp(job), context, attempt.trace.observe)


def _deleted_by(jobs: Sequence[str], before: ArticleVersion) -> Text | None:
    """The keys of the articles that these jobs removed, and that have not come back."""
    gone = []
    for version in SupplierVersion.objects.filter(
        job__in=list(map(int, jobs)), removed__gt=0, base__isnull=False
    ).exclude(number=None):
        assert version.base
        with ExitStack() as files:
            had = version.base.references(files)[SUPPLIED].column(KEY).text
        gone.append(arrays.kept(had, ~is_among(had, keys(before.supplied))))
    return arrays.concat(gone) if gone else None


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
