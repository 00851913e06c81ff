"""An export of a catalogue: which versions it holds, and the job that writes it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256
from typing import Any, Self

from django.db.models import Max, Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from imports.catalogue.models import Catalogue, assortment
from imports.configuration.steps import steps_of
from imports.files import storage
from imports.files.models import output_file_name
from imports.jobs.attempt import Attempt
from imports.jobs.expiry import LIFETIME
from imports.jobs.models import Job, Status
from imports.jobs.workbooks import LARGE_CELLS, PreparedFile
from imports.pictures.keeping import opener
from imports.suppliers.versions import LivePeriod
from transformations import InputFile, Plan, Refusal
from transformations.catalogue.exporting import Export, Part, write_export
from transformations.messages.message import Message

Stored = tuple[str, int]  # a version's folder, and how many articles it has
READING_SHARE = 0.5


class Share(BaseModel):
    """One supplier's, as `Part` explains."""

    supplier: int
    name: str
    live: Stored
    earlier: list[Stored] = []
    was_empty: bool = False

    def as_part(self) -> Part:
        live, *earlier = (assortment(self.supplier, self.name, *stored) for stored in (self.live, *self.earlier))
        return Part(live, earlier, self.was_empty)


class CatalogueExport(PreparedFile):
    """It holds all that decides what is in the file, so equal requests share one. The file lasts as long as its job."""

    kind = "export"
    label = gettext_lazy("Export")
    failure = "export.not_written"

    project: int
    shares: list[Share]
    columns: list[str]
    key: list[str]
    output: dict[str, Any]
    only_changes: bool
    steps: list[dict[str, Any]] = []  # the project's, from which a shop's layout may take its variants

    @classmethod
    def of(
        cls, catalogue: Catalogue, output: dict[str, Any], supplier: int | None = None, since: datetime | None = None
    ) -> Self:
        """`output` is as in a plan. Raises Refusal if what has changed since then can no longer be told."""
        live = [
            Share(supplier=each.supplier, name=each.name, live=(each.folder, each.records))
            for each in catalogue.of_supplier(supplier)
        ]
        return cls(
            project=catalogue.pk,
            shares=live if since is None else _with_earlier(catalogue, live, supplier, since),
            columns=list(catalogue.layout.columns),
            key=list(catalogue.layout.key),
            output=output,
            only_changes=since is not None,
            steps=steps_of(catalogue) if catalogue.layout.parent else [],
        )

    @property
    def identity(self) -> str:
        return sha256(self.model_dump_json().encode()).hexdigest()

    def stored_name(self, organization_id: int) -> str | None:
        recent = Job.objects.filter(organization=organization_id, created_at__gt=timezone.now() - LIFETIME / 2)
        done = recent.filter(kind=self.sized().kind, target_name=self.identity, status=Status.DONE)
        return next((exported_file(job) for job in done.only("results_folder").order_by()[:1]), None)

    def sized(self) -> PreparedFile:
        records = sum(records for share in self.shares for _, records in (share.live, *share.earlier))
        return LargeCatalogueExport(**dict(self)) if records * len(self.columns) >= LARGE_CELLS else self

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        def progress(fraction: float) -> None:
            label = (
                Message("export.reading", percent=int(fraction * 100)) if fraction < 1 else Message("export.writing")
            )
            attempt.report_progress(label, fraction * READING_SHARE)

        plan, parts = Plan.parse({"steps": self.steps, "outputs": [self.output]}), [s.as_part() for s in self.shares]
        export = Export(parts, self.columns, self.key, self.only_changes, opener(attempt.job.organization_id))
        with storage.workspace() as local:
            with (local / "export").open("wb") as target:
                rows = write_export(export, plan.outputs[0], target, progress)
            storage.move_in(local / "export", f"{attempt.folder}/export")
        attempt.finish(Status.DONE, {"exported": rows})


class LargeCatalogueExport(CatalogueExport):
    kind = "large_export"
    is_large = True


def exported_file(job: Job) -> str:
    """Its name in storage, once the job is done."""
    return f"{job.results_folder}/export"


def output_named(catalogue: Catalogue, name: str, *, for_spreadsheets: bool = False) -> dict[str, Any] | None:
    """`csv`, `xlsx`, or the file name of one of the project's output formats."""
    if name in ("csv", "xlsx"):
        params = {"encoding": "utf-8-sig"} if name == "csv" and for_spreadsheets else {}
        return {"name": "catalogue", "file_type": name, "params": params}
    outputs = (output.as_json() for output in catalogue.output_formats.all())
    return next((output for output in outputs if file_name(output) == name), None)


def file_name(output: dict[str, Any]) -> str:
    return output_file_name(output)


def _with_earlier(catalogue: Catalogue, live: list[Share], supplier: int | None, since: datetime) -> list[Share]:
    """A reader may have taken any version that was live since then, also one that someone went back from."""
    lost = catalogue.lost_names.filter(Q(lost_at__gt=since), Q(supplier=supplier) if supplier else Q()).last()
    if lost:
        raise Refusal(Message("export.lost_name", name=lost.name, time=_in_words(lost.lost_at)))
    periods = LivePeriod.objects.filter(supplier__project=catalogue)
    at_first = periods.filter(since__lte=since).order_by().values("supplier").annotate(last=Max("pk")).values("last")
    periods = periods.filter(Q(pk__in=at_first) | Q(since__gt=since))
    seen = defaultdict(list)
    for owner, began, *stored in periods.values_list("supplier", "since", "version__folder", "version__records"):
        seen[owner].append((began, tuple(stored)))
    shares = []
    for share in live:
        own = [stored for _, stored in seen[share.supplier]]
        if any(folder is None for folder, _ in own):
            raise Refusal(Message("export.versions_gone", name=share.name))
        was_empty = not own or seen[share.supplier][0][0] > since
        earlier = list(dict.fromkeys(own)) if len(set(own)) > 1 else []
        shares.append(share.model_copy(update={"earlier": earlier, "was_empty": was_empty}))
    return shares


def _in_words(time: datetime) -> str:
    return date_format(timezone.localtime(time), "DATETIME_FORMAT")
