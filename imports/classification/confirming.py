"""Confirming is a correction of the category's cell, which is also remembered for later files."""

from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.classification.models import Assignment
from imports.classification.proposals import Proposals
from imports.review import asking, correcting
from imports.review.models import Correction
from imports.review.rejected import key_of, what_was_done
from transformations.classification.waiting import Waiting
from transformations.table.row_set import RowSet


def confirm_row(proposals: Proposals, rows: Waiting, user: Any, row: int, typed: str) -> str:
    rows, category = rows.among(wanted := RowSet.of([row])), proposals.category_for(typed)
    with correcting.locked(proposals.job):
        if earlier := [each for each in proposals.decisions() if each.rows & wanted]:
            if earlier[-1].value == category:
                return _("This row already has that category.")
            raise ValidationError(_("This row is already decided: {what}.").format(what=what_was_done(earlier[-1])))
        if not len(rows):
            raise ValidationError(correcting.NEW_RESULT)
        return _log(proposals, rows, user, category)


def confirm_rows(proposals: Proposals, rows: Waiting, user: Any, typed: str, shown: int, result: str) -> str:
    """Never a row that someone has decided, and never more rows than the person's page spoke of."""
    category = proposals.category_for(typed)
    with correcting.locked(proposals.job) as current:
        rows = rows.without(each.rows for each in proposals.decisions())
        if not len(rows):
            return _("These rows are already decided.")
        if len(rows) > shown or not result == key_of(current.results_folder) == key_of(proposals.job.results_folder):
            raise ValidationError(_("The rows have changed meanwhile. Look at them, then try again."))
        return _log(proposals, rows, user, category)


def _log(proposals: Proposals, rows: Waiting, user: Any, category: str) -> str:
    job, count = proposals.job, len(rows)
    cell = {"step": proposals.position, "column": rows.column, "value": category}
    correction: Correction = correcting.log(job, user, rows.ids, **cell)
    Assignment.objects.record(job, rows.column, rows.as_assignments(category), correction)
    text = ngettext("{count} row is in “{category}”.", "{count} rows are in “{category}”.", count)
    return text.format(count=intcomma(count), category=proposals.labels.get(category, category))


def apply_when_all_are_decided(proposals: Proposals, user: Any) -> None:
    """Only if all the corrections that wait are categories: a colleague's fixes are theirs to apply."""
    job = proposals.job
    is_complete = len(proposals.waiting) and not len(
        proposals.waiting.without(each.rows for each in proposals.decisions())
    )
    with correcting.locked(job):
        steps = set(job.corrections.waiting().values_list("step", flat=True))
        if is_complete and steps == {proposals.position} and not job.is_being_corrected():
            asking.apply_corrections(job, user)
