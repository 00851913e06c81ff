"""Wording that suppliers read. It names only their own columns, and says what to do."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "mend.empty": _("Fill in {count:column/columns} {names:list}."),
    "mend.number": _("{count:Column/Columns} {names:list}: enter a number, without any words."),
    "mend.whole": _("{count:Column/Columns} {names:list}: enter a whole number."),
    "mend.not_zero": _("{count:Column/Columns} {names:list}: enter a number other than zero."),
    "mend.date": _("{count:Column/Columns} {names:list}: enter a date, such as 2027-01-31."),
    "mend.date.like_others": _("{count:Column/Columns} {names:list}: enter a date, written as in your other rows."),
    "mend.boolean": _("{count:Column/Columns} {names:list}: enter yes or no."),
    "mend.url": _("{count:Column/Columns} {names:list}: enter one web address that begins with https:// or http://."),
    "mend.measure": _("{count:Column/Columns} {names:list}: enter one number with its unit."),
    "mend.measure.unit": _(
        "{count:Column/Columns} {names:list}: write the unit as its exact symbol, such as kg or mm."
    ),
    "mend.measure.other_kind": _(
        "{count:Column/Columns} {names:list}: give the value in {wanted:q} or a related unit."
    ),
    "mend.listed": _("{count:Column/Columns} {names:list}: enter one of {allowed:list}."),
    "mend.gtin.length": _("{count:Column/Columns} {names:list}: enter a GTIN (EAN) with 8, 12, 13 or 14 digits."),
    "mend.gtin.check_digit": _(
        "{count:Column/Columns} {names:list}: this GTIN (EAN) has a mistyped digit. Compare it with the barcode."
    ),
    "mend.shortened": _(
        "{count:Column/Columns} {names:list}: Excel has cut off the last digits. Enter the whole number again, as text."
    ),
    "mend.unique": _("{count:Column/Columns} {names:list}: another of your articles has this value. Enter its own."),
    "mend.repeated": _(
        "{count:Column/Columns} {names:list}: row {row} is for the same article, but has other values. "
        "Correct the number, or leave one of the rows out."
    ),
    "mend.picture": _(
        "{count:Column/Columns} {names:list}: no picture of this name has arrived. "
        "Correct the name, or upload your file again in a ZIP archive with the picture."
    ),
    "mend.picture.of_article": _(
        "{count:Column/Columns} {names:list}: no picture is named after this value. "
        "Upload your file again in a ZIP archive with such a picture."
    ),
    "mend.picture.unclear": _("{count:Column/Columns} {names:list}: several pictures have this name. Add its folder."),
    "mend.variant.repeated": _(
        "{count:Column/Columns} {names:list}: another variant of this product is described alike. "
        "Enter what sets this one apart, or leave the row out."
    ),
    "mend.variant.differs": _(
        "{count:Column/Columns} {names:list}: enter the same value as for the other variants of this product."
    ),
    "mend.form": _("{count:Column/Columns} {names:list}: write the value in the same form as in your other rows."),
    "mend.too_short": _("{count:Column/Columns} {names:list}: enter at least {length} characters."),
    "mend.too_short.converted": _("{count:Column/Columns} {names:list}: enter a longer text."),
    "mend.too_long": _("{count:Column/Columns} {names:list}: shorten the text to {length} characters."),
    "mend.too_long.converted": _("{count:Column/Columns} {names:list}: shorten the text."),
    "mend.too_small": _("{count:Column/Columns} {names:list}: enter a number of at least {bound}."),
    "mend.too_small.converted": _("{count:Column/Columns} {names:list}: the number is too low. Check and correct it."),
    "mend.too_large": _("{count:Column/Columns} {names:list}: enter a number of at most {bound}."),
    "mend.too_large.converted": _("{count:Column/Columns} {names:list}: the number is too high. Check and correct it."),
    "mend.not_accepted": _("{count:Column/Columns} {names:list}: this value is not accepted. Check and correct it."),
    "mend.together": _("Columns {names:list}: these values do not go together. Check them, and correct the wrong one."),
    "mend.row.quote": _("A quote in this row is not closed. Correct it in your file, and upload the file again."),
    "mend.row.too_long": _(
        "This row has more cells than the header. In your file, put quotes around values that hold the separator, "
        "and upload the file again."
    ),
    "mend.row.cut_off": _("The file stops in the middle of this row. Upload the whole file again."),
    "mend.row.attribute": _(
        "This kind of article needs a value for {name:q}, and your file has no such column. "
        "Send your articles in the template, which has one."
    ),
    "mend.row.unknown_article": _("This article is not in your price list yet. Send it there first."),
    "refused.empty": _("The file is empty. Upload it again with your articles in it."),
    "refused.column": _("The file lacks the column {name:q}. Add it, and upload the file again."),
    "refused.sheet": _("The workbook lacks the sheet {name:q}. Add it, and upload the file again."),
    "refused.layout": _("The file is not laid out like your usual ones. Send it in that layout, or use the template."),
    "template.sheet": _("Articles"),
    "template.notes": _("Notes"),
    "template.about": _(
        "Fill in one row for each article on the first sheet. Yellow columns are required. "
        "Leave the headings as they are, and save the file as an Excel workbook (.xlsx)."
    ),
    "template.whole": _("List all of your articles. Those that are missing count as discontinued."),
    "template.update": _(
        "List the articles that are new or have changed. A column that you leave wholly empty stays as it is."
    ),
    "template.required": _("Required."),
    "template.optional": _("Optional."),
    "template.as_in_own_files": _("Give it exactly as in this column of your own files."),
    "template.number": _("Enter a number, without a unit or currency."),
    "template.integer": _("Enter a whole number."),
    "template.date": _("Enter a date, such as 2027-01-31."),
    "template.boolean": _("Enter yes or no."),
    "template.gtin": _("Enter a GTIN (EAN) with 8, 12, 13 or 14 digits."),
    "template.url": _("Enter a web address that begins with https:// or http://."),
    "template.measure": _("Enter a number with its unit, such as 12 {unit}."),
    "template.choose": _("Choose a value from the drop-down list."),
    "template.several": _("Put {separator:q} between several values."),
    "template.unique": _("No two articles may have the same value."),
    "template.min_length": _("It needs at least {length} characters."),
    "template.max_length": _("It may have at most {length} characters."),
    "template.min_value": _("It must be at least {bound}."),
    "template.max_value": _("It may be at most {bound}."),
    "corrections.sheet": _("Rows to correct"),
    "corrections.reference": _("Reference"),
    "corrections.place": _("Row in your file"),
    "corrections.advice": _("What to do"),
    "corrections.leave_out": _("Leave out (x)"),
    "corrections.about": _(
        "Correct the red cells, save this workbook as it is (.xlsx), and upload it. To withdraw a row, put an x under "
        '"Leave out". Keep the first four columns and the headings. Your other articles are not affected.'
    ),
    "corrections.headings_changed": _(
        "The workbook's headings have been changed. Download it again, and change only the cells below them."
    ),
    "corrections.unknown_row": _(
        "Row {row} of the workbook has no reference of its own in the first column. "
        "Delete that row, and send new articles with your next file."
    ),
    "corrections.leave_out_unclear": _(
        "In row {row} of the workbook, put an x in the fourth column or leave it empty."
    ),
    "corrections.too_large": _(
        "This workbook holds much more than the rows to correct. Download it again, and change only those."
    ),
    "corrections.unreadable": _("This workbook is damaged. Download it again, and save it as an Excel workbook."),
}
