"""Dry runs of a list's configuration: what the file holds, what would come of it, and nothing imported."""

from collections.abc import Sequence
from functools import partial

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage

from imports.configuration.earlier_mappings import earlier_mappings
from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status, check_same_organization
from imports.masterdata import publishing
from imports.masterdata.models import MasterDataList
from transformations import InputFile
from transformations.masterdata.options import parse_transformer
from transformations.suggest.mapped import suggest_for_list
from transformations.suggest.probe import probe

DRAFT_FIELDS = ("list_type", "config", "mode", "key", "hold_percent")
SHOWN_FIELDS = ("records", "previous_records", "added", "changed", "removed", "unchanged", "held_because")


def freeze(job: Job) -> None:
    """The draft holds a list's unsaved fields. What it leaves out comes from the job's list, if there is one."""
    check_same_organization(job.organization_id, "master_list", job.master_list)
    saved = job.master_list or MasterDataList()
    unsaved = MasterDataList(**{name: job.draft.get(name, getattr(saved, name)) for name in DRAFT_FIELDS})
    if job.master_list and unsaved.list_type != saved.list_type:
        raise ValidationError({"list_type": "This is not the type of the list."})
    unsaved.clean_fields(exclude=["organization", "name"])
    job.target_name, job.plan, job.list_rules = saved.name, unsaved.plan, unsaved.rules


def work(attempt: Attempt, files: Sequence[InputFile]) -> None:
    job = attempt.job
    attempt.report_progress("Looking at the file", 0)
    config = parse_transformer(**job.plan["list_import"])
    suggest = partial(suggest_for_list, **job.plan["list_import"], earlier=earlier_mappings(job.organization_id))
    limits = configured_limits()
    with storage.workspace() as scratch:
        probes = [{"file": file.label, **probe(file, config, limits, scratch, suggest)} for file in files]
    attempt.findings["probes"] = probes
    report = attempt.store(attempt.convert(files))
    if job.master_list:
        attempt.report_progress("Comparing with the live list", 0.9)
        with default_storage.open(f"{attempt.folder}/output.parquet") as delivery, storage.workspace() as local:
            version = publishing.compare(job.master_list, delivery, job.list_rules, report["rows"], local)
            storage.move_in(local / "changes.parquet", f"{attempt.folder}/changes.parquet")
        report["changes"] = {name: getattr(version, name) for name in SHOWN_FIELDS}
    attempt.finish(Status.DONE, report)
