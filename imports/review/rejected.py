"""Finds a job's rejected rows and faulty cells, with the corrections made to them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.jobs import results
from imports.jobs.models import Job
from imports.review.models import Correction
from transformations import Refusal
from transformations.messages.message import identity
from transformations.names import quote
from transformations.review.rejected_rows import CellFault, Review, ReviewRow
from transformations.review.trial import read_row
from transformations.table.column import READING
from transformations.table.pages import LONGEST_VALUE, MARK, is_partial
from transformations.table.row_set import RowSet


def key_of(*parts: object) -> str:
    """Stands for a cause, a cell or a result in addresses and forms, which would mangle some of a file's text."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def cause_key(cause: str) -> str:
    """The same in every language and wording."""
    return key_of(identity(cause))


@contextmanager
def open_review(job: Job) -> Iterator[Review]:
    with results.open_table(job, "rejected") as rejected, results.open_table(job, "faults") as faults:
        yield Review(rejected, faults)


def corrections_by_row(corrections: Iterable[Correction], ids: list[int]) -> dict[int, list[Correction]]:
    wanted, found = RowSet.of(ids), defaultdict(list)
    for correction in corrections:
        for row_id in (correction.rows & wanted).as_list():
            found[row_id].append(correction)
    return found


@dataclass(frozen=True)
class Cell:
    row: ReviewRow
    faults: list[CellFault]
    corrections: list[Correction]  # all that were ever made to its row, oldest first

    @property
    def fault(self) -> CellFault:
        return self.faults[0]

    @property
    def is_faulty(self) -> bool:
        return bool(self.fault.cause)

    @property
    def key(self) -> str:
        return key_of(self.fault.step, self.fault.column)

    @property
    def fixes(self) -> list[Correction]:
        return [fix for fix in self.corrections if fix.is_at(self.fault.step, self.fault.column)]

    @property
    def fix(self) -> Correction | None:
        return next((fix for fix in reversed(self.fixes) if not fix.undone_at), None)

    @property
    def supplied(self) -> str:
        """Once a fix is applied, the fault holds the fix's value and no longer the supplier's."""
        return next((fix.supplied for fix in self.fixes if fix.is_applied), self.fault.value)

    @property
    def logged(self) -> str:
        """What the database and the editor get of the supplied value. All of it stays in the upload."""
        return self.supplied[:LONGEST_VALUE] + MARK if len(self.supplied) > LONGEST_VALUE else self.supplied

    @property
    def is_partial(self) -> bool:
        return is_partial(self.supplied)


def cells_of(row: ReviewRow, corrections: list[Correction]) -> list[Cell]:
    faults = defaultdict(list)
    for fault in row.faults:
        faults[fault.step, fault.column].append(fault)
    for fix in corrections:
        if fix.step is not None and not fix.undone_at:
            faults.setdefault((fix.step, fix.column), [_no_fault(fix.step, fix.column, fix.supplied)])
    return [Cell(row, listed, corrections) for listed in faults.values()]


def other_cells(job: Job, row: ReviewRow, corrections: list[Correction], for_page: bool = False) -> list[Cell]:
    """The rest of the row as it was read. A rule such as `net <= gross` may blame the cell that is right."""
    try:
        with results.open_table(job, "as_read") as as_read:
            columns = read_row(as_read, row.id, for_page).columns
    except Refusal:
        return []  # it could not be split into cells
    listed = {cell.key for cell in cells_of(row, corrections)}
    cells = (Cell(row, [_no_fault(READING, name, own.text[0].as_py())], corrections) for name, own in columns.items())
    return [cell for cell in cells if cell.key not in listed]


def _no_fault(step: int, column: str, value: str) -> CellFault:
    return CellFault(cause="", reason="", field=column, step=step, column=column, value=value, cells=[], same_value=1)


def _all_cells(job: Job, row: ReviewRow, corrections: list[Correction]) -> Iterator[Cell]:
    yield from cells_of(row, corrections)
    yield from other_cells(job, row, corrections)


def find_cell(job: Job, review: Review, row_id: int, key: str) -> Cell:
    corrections = corrections_by_row(job.corrections.select_related("created_by"), [row_id])[row_id]
    row = review.row(row_id)
    for cell in _all_cells(job, row, corrections) if row else []:
        if cell.key == key and cell.fault.column is not None:
            return cell
    for other in reversed(corrections):
        if other.is_applied and (other.is_drop or key_of(other.step, other.column) == key):
            raise ValidationError(
                _("{correction}, and that is applied. To change it, undo it under Corrections.").format(
                    correction=what_was_done(other)
                )
            )
    raise ValidationError(_("This cell is not among the rejected ones."))


def what_was_done(correction: Correction) -> str:
    if correction.is_drop:
        return _("{author} dropped this row").format(author=correction.author)
    values = {"old": quote(correction.supplied), "new": quote(correction.value)}
    return _("{author} changed {old} to {new}").format(author=correction.author, **values)
