"""Small files and plans that ask for gigabytes of text."""

import io
import zipfile
from struct import pack

import xlwt

from tests.engine.helpers import workbook
from tests.engine.test_excel import ods, ods_cell
from tests.engine.workbooks import xlsb
from tests.engine.workbooks.samples import sheet
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.reference import Reference

LONG = "x" * 30_000
ROWS = 60_000
KEYS = "k\n" + "a\n" * ROWS
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def repacked(content, parts):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(target := io.BytesIO(), "w", 8) as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, data)
    return target.getvalue()


def shared_xlsx(text, height, width=1, prefix=""):
    def part(root, body):
        xml = f'<{root} xmlns{":" * bool(prefix)}{prefix}="{MAIN}">{body}</{root}>'
        return xml.replace("<", f"<{prefix}:").replace(f"<{prefix}:/", f"</{prefix}:") if prefix else xml

    def row(number):
        return "<row>" + f'<c t="s"><v>{number}</v></c>' * width + "</row>"

    strings = "<si><t>k</t></si>" * 12 + f"<si><t>{text}</t></si>"
    parts = {
        "xl/sharedStrings.xml": part("sst", strings),
        "xl/worksheets/sheet1.xml": part("worksheet", f"<sheetData>{row(0)}{row(12) * height}</sheetData>"),
    }
    return repacked(workbook(S=[["k"]]), parts)


def shared_xlsb(height, width):
    cells = b"".join(xlsb.record(7, pack("<III", column, 0, 1)) for column in range(width))
    lines = (xlsb.record(0, pack("<IIHBBBIII", row, 0, 300, 0, 0, 0, 1, 0, width - 1)) + cells for row in range(height))
    part = xlsb.between(129, xlsb.record(148, pack("<4I", 0, height - 1, 0, width - 1)), xlsb.between(145, *lines))
    return repacked(xlsb.xlsb({"S": sheet(["k"], [LONG])}), {"xl/worksheets/sheet1.bin": part})


def shared_xls(height):
    cells = (book := xlwt.Workbook()).add_sheet("S")
    for row in range(height):
        cells.write(row, 0, LONG if row else "k")
    book.save(target := io.BytesIO())
    return target.getvalue()


def repeated_ods(text, height, width=1):
    content = ods(ods_cell("k"), ods_cell(text, f'table:number-columns-repeated="{width}"'))
    before, _, after = zipfile.ZipFile(io.BytesIO(content)).read("content.xml").rpartition(b"<table:table-row>")
    row = b'<table:table-row table:number-rows-repeated="%d">' % height
    return repacked(content, {"content.xml": before + row + after})


def merged():
    rows = "".join(f'<row r="{n}"><c r="B{n}"><v>1</v></c></row>' for n in range(3, ROWS))
    head = '<row r="1"><c r="A1" t="str"><v>a</v></c><c r="B1" t="str"><v>b</v></c></row>'
    first = f'<row r="2"><c r="A2" t="str"><v>{LONG}</v></c><c r="B2"><v>1</v></c></row>'
    merges = f'<mergeCells><mergeCell ref="A2:A{ROWS - 1}"/></mergeCells>'
    part = f'<worksheet xmlns="{MAIN}"><sheetData>{head}{first}{rows}</sheetData>{merges}</worksheet>'
    return repacked(workbook(S=[["k"]]), {"xl/worksheets/sheet1.xml": part})


def xml(body, *columns):
    return {"content": f"<r>{body}</r>", "params": {"sources": [{"root_paths": [["p"]], "columns": list(columns)}]}}


def step(kind, *fields, content=KEYS):
    return {"content": content, "steps": [{"type": kind, "fields": list(fields)}]}


def changed(*transformations, content=KEYS):
    return step("mapping", {"name": "k", "transformations": list(transformations)}, content=content)


def regex(pattern, substitution, times=1, content=KEYS):
    return changed(*[{"name": "regex", "pattern": pattern, "substitution": substitution}] * times, content=content)


def joined():
    content = workbook(
        A=[["k", "a"], *[[1, n] for n in range(250)]], B=[["k", "b"], *[[1, LONG + str(n)] for n in range(250)]]
    )
    sheets = [{"name": "A", "columns": [None]}, {"name": "B", "columns": [None], "join": {"on": ["k"]}}]
    return {"content": content, "params": {"sheets": sheets}}


def looked_up():
    listed = Reference(["k", "v"], lambda name: Column(arrays.texts(["a" if name == "k" else LONG])))
    lookup = {"type": "lookup", "list": "l", "on": {"k": "k"}, "take": ["v"]}
    return {"content": KEYS, "steps": [lookup], "references": {"l": listed}}


WIDE = "k\n" + "".join(f"{n}{'x' * 1000}\n" for n in range(2000))
TOO_MUCH_TEXT = {
    "xlsx, one long string": lambda: {"content": shared_xlsx("x" * 2_000_000, 1000)},
    "xlsx, two million uses": lambda: {"content": shared_xlsx("x" * 1000, 100_000, 20)},
    "xlsx, with a prefix": lambda: {"content": shared_xlsx(LONG, ROWS, prefix="x")},
    "xlsb, two million uses": lambda: {"content": shared_xlsb(20_000, 100)},
    "xls": lambda: {"content": shared_xls(ROWS)},
    "ods, repeated rows": lambda: {"content": repeated_ods("x" * 1000, 100_000, 20)},
    "ods, repeated columns": lambda: {"content": repeated_ods("x" * 200_000, 1, 10_000)},
    "ods, repeated spaces": lambda: {"content": repeated_ods('a<text:s text:c="2000000000"/>b', 1)},
    "merged cells": lambda: {"content": merged()},
    "fill down": lambda: {
        "content": f"a,b\n{LONG},1\n" + ",1\n" * ROWS,
        "params": {"separator": ",", "columns": [None], "ffill_columns": ["a"]},
    },
    "join": joined,
    "lookup": looked_up,
    "xml, an outside value": lambda: xml(f"<h>{LONG}</h>" + "<p/><q/>" * ROWS, {"path": ["..", "h"]}),
    "xml, rows": lambda: xml(
        f"<p><t>{LONG}</t>{'<n>1</n>' * ROWS}</p>", {"path": ["t"]}, {"path": ["n"], "repeat": "rows"}
    ),
    "xml, rows of rows": lambda: xml(
        f"<p><t>{LONG}</t>{'<n>1</n>' * ROWS}</p>", *({"path": [tag], "repeat": "rows"} for tag in "tn")
    ),
    "xml, a pivot's name": lambda: xml(
        f"<p><f><n>{LONG}</n>{'<v>1</v>' * ROWS}</f></p>", {"path": ["f"], "name_from": ["n"], "value_from": ["v"]}
    ),
    "regex": lambda: regex("x", "y" * 1000, content=WIDE),
    "regex, in Python": lambda: regex("x(?!y)", "y" * 1000, content=WIDE),
    "regex, with groups": lambda: regex("(x+)", r"\1" * 1000, content=WIDE),
    # Its result would pass the 2 GB that an array holds, so it must be refused before it is made.
    "regex, looking ahead": lambda: regex("(?=(.*))", r"\1", content="k\n" + "x" * 70_000),
    "regex, again and again": lambda: regex("(?s)(.+)", r"\1" * 10, times=12, content="k\na\n"),
    "set_value": lambda: changed({"name": "set_value", "replacement": LONG}),
    "map_values": lambda: changed({"name": "map_values", "values": {"a": LONG}}),
    "pad": lambda: changed({"name": "pad", "fill": "€", "length": 1000}, content=KEYS + "a\n" * 500_000),
    "default": lambda: step("normalization", {"name": "k", "default": LONG}, content="k,v\n" + ",1\n" * ROWS),
    "a rule's own error": lambda: step(
        "normalization", {"name": "k", "rules": [{"name": "min_length", "threshold": 5, "error": LONG}]}
    ),
    "template": lambda: step("mapping", {"name": "t", "from": "{k}" * 1000}, content=WIDE),
    "one column in many fields": lambda: step(
        "mapping", *({"name": f"f{n}", "from": "k"} for n in range(1000)), content=WIDE
    ),
    "one column, trimmed for many fields": lambda: step(
        "mapping", *({"name": f"f{n}", "from": "{k}"} for n in range(1000)), content=WIDE
    ),
    "one column, changed for many fields": lambda: step(
        "mapping",
        *({"name": f"f{n}", "from": "k", "transformations": [{"name": "trim_whitespaces"}]} for n in range(1000)),
        content=WIDE,
    ),
    "one column, computed many times": lambda: step(
        "compute", *({"name": f"f{n}", "expression": "strip_zeros(k)"} for n in range(1000)), content=WIDE
    ),
    "concatenation": lambda: step("compute", {"name": "t", "expression": "''" + " + k" * 1000}, content=WIDE),
    "doubling": lambda: step(
        "compute",
        *({"name": f"k{n + 1}", "expression": f"k{n} + '' + k{n}"} for n in range(20)),
        content=WIDE.replace("k", "k0"),
    ),
}
