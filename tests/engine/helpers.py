"""Runs the engine on files made in memory, and shows its results as plain lists."""

import io
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest

from transformations import InputFile, Plan, Refusal, run
from transformations.options.file_types import file_type_of


def convert(content, params=None, *, steps=(), name="file", limits=None, references=None, **plan):
    """`content` is text or bytes, `params` one format's bare params, and other keywords are parts of the plan."""
    if params is not None:
        plan["formats"] = [{"name": "test", "file_type": file_type_of(params), "params": params}]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        result = run(
            [InputFile(path)], Plan.parse({"steps": list(steps), **plan}), limits=limits, references=references
        )
    counts = result.report.rows
    assert counts.read == counts.output + counts.rejected + counts.filtered
    return result


def refusal(*args, **kwargs):
    with pytest.raises(Refusal) as caught:
        convert(*args, **kwargs)
    return str(caught.value)


def rows(result):
    """The header, then each output row."""
    columns = result.table.columns
    return [list(columns), *map(list, zip(*(column.text.to_pylist() for column in columns.values()), strict=True))]


def records(result):
    header, *body = rows(result)
    return [dict(zip(header, row, strict=True)) for row in body]


def row_numbers(result):
    return result.table.locate(result.table.ids.argsort())[1].tolist()


def rejected(result):
    """Each rejected row's reason, by its row number."""
    return dict(zip(result.rejected["_row"].to_pylist(), result.rejected["_reason"].to_pylist(), strict=True))


def notices(result):
    return {notice.code: notice for notice in result.report.notices}


def workbook(edit=None, **sheets):
    """An xlsx file with these sheets, each a list of rows. `edit` may change the openpyxl workbook first."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    if edit:
        edit(book)
    book.save(target := io.BytesIO())
    return target.getvalue()


def zipped(files):
    with zipfile.ZipFile(target := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return target.getvalue()
