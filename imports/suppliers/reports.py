"""A job's report on prices lies among its results, so it outlives the version and is replaced by a correction."""

import json
from typing import Any

from django.core.files.storage import default_storage

from imports.files import storage
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job
from transformations.catalogue.report import FIGURES_FILE, write_report
from transformations.catalogue.version import ArticleVersion
from transformations.options.articles import Articles


def store_report(attempt: Attempt, job: Job, made: ArticleVersion, before: ArticleVersion) -> None:
    with storage.workspace() as local:
        write_report(made, before, Articles.model_validate(job.plan["articles"]), str(job.pk), local)
        storage.move_folder_in(local, attempt.folder)


def figures_of(job: Job) -> dict[str, Any] | None:
    if not job.results_folder or "articles" not in job.report:
        return None
    with default_storage.open(f"{job.results_folder}/{FIGURES_FILE}") as file:
        return dict(json.load(file))
