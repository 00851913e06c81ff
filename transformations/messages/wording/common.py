"""Wording that all parts share."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "sample_number": _("1,234.5"),  # its translation gives the marks of every number in a message
    "verbatim": "{text}",
    "and_more": _("{shown} and {more:,} more"),
    "instead": _("it has {names:list}"),
    "instead.none": _("it has none"),
    "suggestion": _("Did you mean {name:q}?"),
    "suggestion.choices": _("Choose from {names:list}."),
    "place": _("row {row}"),
    "place.in_sheet": _("sheet {sheet:q}, row {row}"),
    "other_row": _("row {other_row}"),
    "other_row.in_sheet": _("row {other_row} of sheet {other_sheet}"),
    "place.in_result": _("row {row} of the result"),
    "place.with_value": _("{place}: {value:q}"),
    "place.with_reasons": _("{place}: {reasons:all}"),
    "dropped_in_review": _("Rows were dropped in review."),
    "corrected": _("Column {name:q}: values were corrected in review."),
    "missing_column": _(
        "{needed_by} needs column {name:q}, which the table lacks; {instead}. "
        "Correct the name, or add the column to the file."
    ),
    "in_stage": _("{stage}. {refusal}"),
    "all_rows_in_doubt": _("No row can be taken until this is answered. {questions:all}"),
}
