"""Dry runs of a list's configuration: what the file holds, what would come of it, and nothing imported."""

from collections.abc import Sequence
from functools import partial

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.configuration.earlier_mappings import earlier_mappings
from imports.configuration.steps import numbering_steps, parse_steps, steps_of
from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.first_rows import show_first_rows
from imports.jobs.models import Job, Status
from imports.jobs.requests import Unchecked
from imports.jobs.waking import QUICK_QUEUE
from imports.masterdata import publishing
from imports.masterdata.list_imports import ListRequest, saved_list
from imports.masterdata.models import MasterDataList
from transformations import InputFile
from transformations.masterdata.options import parse_transformer
from transformations.messages.message import Message
from transformations.suggest.mapped import suggest_for_list
from transformations.suggest.probe import probe

SETTINGS = ("list_type", "config", "mode", "key", "hold_percent")
SHOWN_FIELDS = ("records", "previous_records", "added", "changed", "removed", "unchanged", "held_because")


class ListDryRun(ListRequest):
    """A list's unsaved settings. What is left out comes from the saved list, if one is named."""

    kind = "dry_run"
    label = gettext_lazy("Dry run")
    queue = QUICK_QUEUE
    is_short_lived = True

    master_list: int | None = None
    list_type: str | None = None
    config: Unchecked = None
    steps: Unchecked = None
    mode: str | None = None
    key: Unchecked = None
    hold_percent: int | None = None

    def freeze(self, job: Job) -> None:
        saved = MasterDataList() if self.master_list is None else saved_list(self.master_list, job)
        given = {name: value for name in SETTINGS if (value := getattr(self, name)) is not None}
        unsaved = MasterDataList(**{name: getattr(saved, name) for name in SETTINGS} | given)
        if saved.pk and unsaved.list_type != saved.list_type:
            raise ValidationError({"list_type": _("This is not the type of the list.")})
        unsaved.clean_fields(exclude=["organization", "name"])
        if not isinstance(self.steps, list | None):
            raise ValidationError({"steps": _("Give a list of steps.")})
        with numbering_steps(self.steps or []):
            steps = steps_of(saved) if self.steps is None else parse_steps(self.steps)
        self.freeze_settings(job, unsaved, steps)

    def is_stale(self, job: Job) -> bool:
        live = job.master_list.live if job.master_list else None
        moments = (live.published_at, live.restored_at) if live else ()
        return any(moment and moment > job.created_at for moment in moments) or super().is_stale(job)

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        job = attempt.job
        attempt.report_progress(Message("progress.sampling"), 0)
        show_first_rows(attempt, files)
        given = {name: job.plan["list_import"][name] for name in ("list_type", "config")}
        config = parse_transformer(**given)
        suggest = partial(suggest_for_list, **given, earlier=earlier_mappings(job.organization_id))
        limits = configured_limits()
        with storage.workspace() as scratch:
            probes = [{"file": file.label, **probe(file, config, limits, scratch, suggest)} for file in files]
        attempt.findings["probes"] = probes
        report = attempt.store(attempt.convert(files))
        if job.master_list:
            attempt.report_progress(Message("progress.comparing"), 0.9)
            with default_storage.open(f"{attempt.folder}/output.parquet") as delivery, storage.workspace() as local:
                update = publishing.update_in(attempt.folder)
                version = publishing.compare(
                    job.master_list, delivery, self.frozen_rules, publishing.rows_in(report), local, update
                )
                storage.move_in(local / "changes.parquet", f"{attempt.folder}/changes.parquet")
            report["changes"] = {name: getattr(version, name) for name in SHOWN_FIELDS}
        attempt.finish(Status.DONE, report)
