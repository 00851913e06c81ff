"""Enters what a supplier has typed into the job's log of corrections, and has a worker apply it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.deliveries.links.rejected import Rejected, has_rows, opened
from imports.jobs.intake import submit
from imports.jobs.models import Job, Status
from imports.jobs.transitions import transition
from imports.review import correcting
from imports.review.models import Correction
from imports.review.replays import Replay
from transformations.for_suppliers.corrections_workbook import Typed, checksum_of
from transformations.for_suppliers.own_rows import LONGEST, OwnRow, as_shown
from transformations.table.column import READING
from transformations.table.row_set import RowSet
from transformations.table.table import place

FOR_SUPPLIER = "for_supplier"  # the code of an error that a supplier may read
CLOSED = gettext_lazy("This delivery takes no more corrections. Correct the rows in your own file, and send that.")
TOO_LATE = gettext_lazy(
    "These rows have been taken or left out already, so their new changes cannot be made here: {references}. "
    "Delete them from the workbook and upload it again. Send those changes with your next file."
)
NAMED_ROWS = 30
BUSY = gettext_lazy("Other corrections are being checked right now. Send these again in a moment.")


def takes_corrections(job: Job) -> bool:
    return has_rows(job) and correcting.is_open(job)


def correct(job: Job, typed: Mapping[int, Typed], seen: int, channel: str) -> bool:
    """Whether anything is new. `seen` is the newest correction that the page or workbook knew of.

    The job's guards and hold rule judge the result, as they would a file.
    """
    if not takes_corrections(job):
        raise ValidationError(CLOSED, FOR_SUPPLIER)
    with opened(job) as rejected:
        new = _as_corrections(job, rejected, typed, seen)
    with correcting.locked(job) as current:
        if raced := list(job.corrections.filter(pk__gt=rejected.seen)):
            if [*map(_content, raced)] == [*map(_content, new)]:
                return True  # a double click
            raise ValidationError(BUSY, FOR_SUPPLIER)
        if current.is_being_corrected() or current.results_folder != job.results_folder:
            if new:
                raise ValidationError(BUSY, FOR_SUPPLIER)
            return True
        Correction.objects.bulk_create(new, batch_size=500)
        own = Q(by_supplier=True, undone_at=None)
        if not job.corrections.filter(own, is_applied=False).exists():
            return False
        transition(current, Status.REVIEW, Q(status=Status.DONE))
        # What colleagues have typed or undone, but not applied yet, stays theirs to apply.
        applying = job.corrections.filter(own | Q(is_applied=True)).values_list("pk", flat=True)
        submit(Replay(corrections=list(applying)), job.uploads, job.organization, None, channel, subject=current)
    return True


def _content(correction: Correction) -> tuple[object, ...]:
    return correction.by_supplier, bytes(correction.packed_rows), correction.column, correction.value


def _as_corrections(job: Job, rejected: Rejected, typed: Mapping[int, Typed], seen: int) -> list[Correction]:
    rows = rejected.find(list(typed))
    if late := [f"#{n}" for n, sent in typed.items() if n not in rows and _is_too_late(rejected, n, sent, seen)]:
        references = ", ".join(late[:NAMED_ROWS]) + ", …" * (len(late) > NAMED_ROWS)
        raise ValidationError(TOO_LATE.format(references=references), FOR_SUPPLIER)
    alike: dict[tuple[int | None, str, str, str], list[int]] = defaultdict(list)
    for row_id, sent in typed.items():
        if row_id in rejected.left_out:
            continue
        if sent.is_left_out and (row_id in rows or row_id in rejected.corrected):
            alike[None, "", "", ""].append(row_id)
        else:
            for change in _changes(rejected, row_id, rows.get(row_id), sent.values, seen):
                alike[READING, *change].append(row_id)
    made = []
    for (step, column, supplied, value), ids in alike.items():
        only = rows.get(ids[0]) if len(ids) == 1 else None
        cell = {"step": step, "column": column, "supplied": supplied, "value": value}
        where = {"packed_rows": RowSet.of(ids).pack(), "place": place(only.sheet, only.number) if only else ""}
        made.append(Correction(job=job, by_supplier=True, row_count=len(ids), **cell, **where))
    return made


def _is_too_late(rejected: Rejected, row_id: int, sent: Typed, seen: int) -> bool:
    """Whether a workbook has changes to a settled row that would be lost. A colleague's decision stands."""
    if sent.checksum is None or row_id in rejected.decided:
        return False
    if sent.is_left_out:
        return row_id not in rejected.left_out and row_id not in rejected.corrected
    before = {name: _handed_out(fixes, seen) for name in sent.values if (fixes := rejected.own.get((row_id, name)))}
    return checksum_of({**sent.values, **before}) != sent.checksum


def _handed_out(fixes: Sequence[Correction], seen: int) -> str:
    return next((fix.value for fix in reversed(fixes) if fix.pk <= seen), fixes[0].supplied)


def _changes(
    rejected: Rejected, row_id: int, row: OwnRow | None, values: Mapping[str, str], seen: int
) -> Iterator[tuple[str, str, str]]:
    """Each column with its supplied and its new value. Of a row that has been taken, only earlier fixes can change."""
    for name, text in values.items():
        fixes, value = rejected.own.get((row_id, name), []), as_shown(text)
        if not (name in row.values if row else fixes and not rejected.rows.is_settled(row_id, name)):
            continue
        supplied = fixes[0].supplied if fixes else row.values[name] if row else ""
        if value in ((_handed_out(fixes, seen), fixes[-1].value) if fixes else (supplied,)):
            continue
        if len(value) > LONGEST:
            too_long = _("A corrected cell may have {most} characters. Send longer texts in your own file.")
            raise ValidationError(too_long.format(most=LONGEST), FOR_SUPPLIER)
        yield name, supplied, value
