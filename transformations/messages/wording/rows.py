"""Wording about headers, odd rows, CSV text and encodings."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    # The file
    "file_too_large": _("The file has {size}; the limit is {limit}. Split the file."),
    "file_empty": _("The file is empty."),
    "file_empty.no_bytes": _("The file is empty. Ask for it to be sent again."),
    "file_empty.below": _("The file is empty below the {count} {count:row/rows} to skip."),
    "file_empty.separators": _("The file is empty: it holds nothing but separators."),
    "unsupported_file": _(
        "The file is {what}, which is not supported. "
        "Send a workbook (xlsx, xlsm, xls, xlsb, ods), or a CSV, XML or JSON file, if need be in a ZIP archive."
    ),
    "file_is.pdf": _("a PDF document"),
    "file_is.picture": _("a picture"),
    "file_is.7z": _("a 7z archive"),
    "file_is.rar": _("a RAR archive"),
    "file_is.parquet": _("a Parquet file"),
    "file_is.rtf": _("an RTF document"),
    "file_is.binary": _("not text"),
    "subject.file": _("the file"),
    "subject.sheet": _("sheet {name:q}"),
    "subject.whole_file": _("The file"),
    "subject.file_so_far": _("Up to line {line:,}, the file"),
    "subject.transposed": _("Transposed, sheet {name:q}"),
    "subject.delivery": _("The delivery"),
    # Text
    "not_valid_text": _(
        'The file is not valid text in {encoding:q}. Set "encoding" in its input format, or ask for it as UTF-8.'
    ),
    "encoding_assumed": _("The file is not UTF-8, so it was read as Windows-1252 (Western European)."),
    "encoding_assumed.detected": _("The file is not UTF-8. Its text is in the encoding {encoding:q}."),
    "encoding_unclear": _(
        "The file is not UTF-8, and {value:q} on line {line} may be garbled. Which encoding reads it correctly?"
    ),
    "answer.encoding": _("Read it as {encoding}"),
    "garbled_text": _("{value:q} in {place} looks garbled, as if by a wrong encoding. Should such text be repaired?"),
    "garbled_text.header": _(
        "{value:q} in the header looks garbled, as if by a wrong encoding. Should such text be repaired?"
    ),
    "garbled_text.mixed": _(
        "Line {line} has another encoding than the file's UTF-8 text, so that text reads as {value:q}. "
        "Should it be repaired?"
    ),
    "answer.repair_text": _("Repair the text"),
    "answer.keep_text": _("Keep the text as it is"),
    "text_repaired": _("Garbled text was repaired."),
    # CSV
    "separator.tab": _("a tab"),
    "separator.none": _("none"),
    "separator.mark": '"{mark}"',
    "separator_differs": _("The file's separator is {used}, not the configured {configured}."),
    "broken_quote": _("A quote opens a cell and is not closed properly. Inside a quoted cell, write a quote twice."),
    "broken_quote.header": _("The header, on line {line}, cannot be read. {reason}"),
    "cut_off": _("The last row is too short and has no line end, so the file seems to be cut off."),
    "row_too_long": _(
        "The row has {cells} cells but the header has {width}, so its values may have shifted. "
        "Put quotes around cells that hold the separator."
    ),
    "row_too_long.more": _("too many"),
    "short_rows": _("Rows with fewer cells than the header were filled up with empty cells."),
    "short_rows.skipped": _("Incomplete rows were left out."),
    "incomplete_rows": _(
        "{value:q} in {place} seems incomplete: a cell is missing, or the line or the file ends too soon. "
        "Should such rows be taken as they are?"
    ),
    "quoted_lines": _(
        "The quote on line {line} closes on a later line, and each of those lines looks like a whole row. "
        "Are they one cell, or rows with stray quotes?"
    ),
    "answer.one_cell": _("The lines are one cell"),
    "answer.stray_quotes": _("The lines are rows"),
    "one_column": _("Is {value:q} the name of the file's only column, or a title above a table?"),
    "answer.one_column": _("It names the only column"),
    "answer.title": _("It is a title"),
    # The header
    "header_lacks": _("{subject} lacks column {name:q}; {instead}"),
    "header_lacks.several": _("{subject} lacks column {name:q} and {more} more; {instead}"),
    "header_lacks.empty": _("{subject} lacks column {name:q}; it is empty"),
    "header_lacks.unnamed": _("it is for files without a header, and {subject} starts with the names {names:list}"),
    "title_rows": _("Rows above the header were passed over."),
    "first_row": _("The first row, {value:q}, looks like data. Is it the header?"),
    "first_row.in_sheet": _("The first row of {sheet:q}, {value:q}, looks like data. Is it the header?"),
    "answer.has_header": _("It is the header, and names the columns"),
    "answer.no_header": _("It is data, and there is no header"),
    "rows_above_header": _(
        "{value:q} in {place} stands above the header, but looks like data. Is it part of the table?"
    ),
    "answer.take_rows_above": _("Take such rows too"),
    # Rows that are no records
    "answer.skip_rows": _("Leave such rows out"),
    "answer.keep_rows": _("Keep them as ordinary rows"),
    "header_repeated": _("Rows that repeat the header were left out."),
    "second_table": _(
        "{value:q} in {place} looks like the header of a second table. What should become of that table?"
    ),
    "second_table.skipped": _("A second table was left out."),
    "second_table.appended": _("A second table was appended by the names in its own header, which was left out."),
    "answer.append_table": _("Append it by its own header's names"),
    "answer.skip_table": _("Leave it out"),
    "answer.keep_table": _("Keep its header and rows as they stand"),
    "units_row": _("{value:q} in {place} looks like a row of units or further names. Should it be left out?"),
    "units_row.skipped": _("A row of units was left out."),
    "total_row": _("Totals were left out. Each is the sum of other rows."),
    "total_row.skipped": _("Rows that look like totals were left out."),
    "total_row.unproven": _(
        "{value:q} in {place} looks like a total, but the file does not prove it. Should it be left out?"
    ),
    "headings": _("{value:q} in {place} looks like a heading between the rows. What should become of such rows?"),
    "headings.notes": _("{value:q} in {place} looks like a note below the table. Should such rows be left out?"),
    "headings.skipped": _("Headings and notes were left out."),
    "headings.filled_down": _("Headings were filled down as column {name:q}."),
    "answer.fill_down": _("Fill them down as column {name:q}"),
}
