"""A job's rejected rows as the supplier may see them. Pages, workbooks and e-mails all take them from here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from io import BytesIO

from django.utils import translation

from imports.jobs import results
from imports.jobs.models import Channel, Job, Status
from imports.review.models import Correction
from transformations import Plan
from transformations.for_suppliers.corrections_workbook import MOST_COLUMNS, rows_that_fit, write_corrections
from transformations.for_suppliers.own_rows import OwnRow, OwnRows, Settled, as_shown

# A colleague may have added columns to a file before uploading it.
BY_COLLEAGUES = (Channel.ADMIN, Channel.API, Channel.DEMO)
FEW_COLUMNS = 60


class Rejected:
    def __init__(self, job: Job, files: ExitStack) -> None:
        self.job, corrections = job, list(job.corrections.defer("place"))
        self.seen = corrections[-1].pk if corrections else 0
        self.own: dict[tuple[int, str], list[Correction]] = defaultdict(list)  # by row and column, the oldest first
        self.left_out: set[int] = set()
        for correction in (each for each in corrections if each.by_supplier and not each.undone_at):
            for row in correction.rows.as_list():
                self.left_out.add(row) if correction.is_drop else self.own[row, correction.column].append(correction)
        theirs = (each for each in corrections if not each.by_supplier and (each.is_applied or not each.undone_at))
        self.settled = [Settled(each.rows, each.step, each.column) for each in theirs]
        tables = [files.enter_context(results.open_table(job, name)) for name in ("rejected", "faults", "as_read")]
        self.rows = OwnRows(tables, Plan.parse(job.plan), job.report.get("format"), self.settled)

    @cached_property
    def corrected(self) -> set[int]:
        """The rows in which the supplier has corrected a cell."""
        return {row for row, _column in self.own}

    @cached_property
    def decided(self) -> set[int]:
        """The rows in which a colleague has."""
        return {row for each in self.settled for row in each.rows.as_list()}

    def page(self, offset: int, limit: int) -> list[OwnRow]:
        return [self._shown(row) for row in self.rows.page(offset, limit)]

    def find(self, ids: Sequence[int]) -> dict[int, OwnRow]:
        return {row.id: self._shown(row) for row in self.rows.find(ids)}

    def labels_for(self, rows: Sequence[OwnRow]) -> dict[str, str]:
        """Of a catalogue's thousands of features, only those that these rows have."""
        is_narrow = len(self.rows.labels) <= FEW_COLUMNS
        wanted = {name: None for row in rows for name in row.faulty}
        wanted |= {name: None for row in rows for name, value in row.values.items() if value or is_narrow}
        shown = set(list(wanted)[:MOST_COLUMNS])
        return {name: label for name, label in self.rows.labels.items() if name in shown}

    def _shown(self, row: OwnRow) -> OwnRow:
        if self.job.channel in BY_COLLEAGUES:
            needed = {*self.rows.key_columns, *row.faulty}
            row.values = {name: value for name, value in row.values.items() if name in needed}
        for name in row.values:
            if fixes := self.own.get((row.id, name)):
                row.values[name] = as_shown(fixes[-1].value)
        return row


def has_rows(job: Job) -> bool:
    return job.status in (Status.REVIEW, Status.DONE) and results.has_output(job) and "articles" in job.plan


@contextmanager
def opened(job: Job) -> Iterator[Rejected]:
    with ExitStack() as files:
        yield Rejected(job, files)


def count_for_supplier(job: Job) -> int:
    if not has_rows(job) or not job.rows_rejected:
        return 0
    with opened(job) as rejected:
        return len(rejected.rows)


def rejected_workbook(job: Job) -> bytes | None:
    """None if no row is the supplier's to mend. Of very many it has the first, and the next one has the next."""
    if not has_rows(job) or not job.rows_rejected or job.supplier is None:
        return None
    with opened(job) as rejected, translation.override(job.supplier.language):
        if not (rows := rejected.page(0, rows_that_fit(len(rejected.rows.labels)))):
            return None
        write_corrections(
            rows, rejected.labels_for(rows), (job.pk, rejected.seen), book := BytesIO(), translation.gettext
        )
    return book.getvalue()
