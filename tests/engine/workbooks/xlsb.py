"""Writes a small xlsb workbook from the record layout in [MS-XLSB], since no library does."""

import io
import zipfile
from struct import pack

SCHEMAS = "http://schemas.openxmlformats.org"
FONTS = {"": (0, 400), "strike": (8, 400), "bold": (0, 700)}


def xlsb(sheets, rules=()):
    """`rules` are conditional formats: a range's first and last row and column, and whether it is struck out."""
    cells = [cell for lines in sheets.values() for line in lines for cell in line if cell]
    styles = list(dict.fromkeys([("General", False), *((cell.format, cell.struck) for cell in cells)]))
    strings = list(dict.fromkeys(cell.value for cell in cells if isinstance(cell.value, str | tuple)))
    listed = (record(156, pack("<II", 0, n), wide(f"r{n}"), wide(name)) for n, name in enumerate(sheets, 1))
    related = [("worksheet", f"worksheets/sheet{n}.bin") for n in range(1, len(sheets) + 1)]
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/>'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/></Types>',
        "_rels/.rels": relations([("officeDocument", "xl/workbook.bin")]),
        "xl/workbook.bin": between(
            131, record(153, pack("<II", 0, 0), wide("")), between(143, *listed), record(157, bytes(26))
        ),
        "xl/_rels/workbook.bin.rels": relations(
            [*related, ("styles", "styles.bin"), ("sharedStrings", "sharedStrings.bin")]
        ),
        "xl/styles.bin": style_records(styles, rules),
        "xl/sharedStrings.bin": between(159, *map(string, strings), head=pack("<II", len(strings), len(strings))),
    }
    for n, lines in enumerate(sheets.values(), 1):
        parts[f"xl/worksheets/sheet{n}.bin"], links = sheet_records(lines, styles, strings, rules)
        parts[f"xl/worksheets/_rels/sheet{n}.bin.rels"] = relations([("hyperlink", link) for link in links])
    with zipfile.ZipFile(target := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return target.getvalue()


def sheet_records(lines, styles, strings, rules):
    rows, columns, links = [], [], {}
    for row, line in enumerate(lines):
        if line:
            flags = 0x10 * any(cell and cell.hides == "row" for cell in line)
            rows.append(record(0, pack("<IIHBBBIII", row, 0, 300, 0, flags, 0, 1, 0, len(line) - 1)))
        for column, cell in ((column, cell) for column, cell in enumerate(line) if cell):
            head = pack("<II", column, styles.index((cell.format, cell.struck)))
            if cell.joined_link:
                first_cell = b"\x44" + pack("<IH", row, 0xC000)
                tokens = literal(cell.joined_link) + first_cell + b"\x08" + literal(cell.value) + b"\x42\x02\x67\x01"
                rows.append(record(8, head, wide(cell.value), pack("<HI", 0, len(tokens)), tokens, bytes(4)))
            elif isinstance(cell.value, str | tuple):
                rows.append(record(7, head, pack("<I", strings.index(cell.value))))
            elif isinstance(cell.value, int) and 0 <= cell.value < 2**29:
                rows.append(record(2, head, pack("<i", cell.value << 2 | 2)))
            else:
                rows.append(record(5, head, pack("<d", cell.value)))
            if cell.hides == "column":
                columns.append(record(60, pack("<4IH", column, column, 2000, 0, 1)))
            if cell.link:
                place = pack("<4I", row, row, column, column)
                links[cell.link] = record(494, place, wide(f"r{len(links) + 1}"), wide("") * 3)
    size = record(148, pack("<4I", 0, len(lines) - 1, 0, max(map(len, lines)) - 1))
    after = [*(rule(number, place) for number, (place, _) in enumerate(rules)), *links.values()]
    return between(129, size, between(390, *columns) if columns else b"", between(145, *rows), *after), links


def rule(number, place):
    always = pack("<I", 2) + b"\x1d\x01" + bytes(4)
    head = pack("<5I8xH3Ii", 2, 1, number, number + 1, 0, 0, 2, 0, 0, -1) + always
    return between(461, between(463, head=head), head=pack("<7I", 1, 0, 1, *place))


def style_records(styles, rules):
    def counted(kind, records):
        return between(kind, *records, head=pack("<I", len(records)))

    def style(parent, code, font):
        return record(47, pack("<5HBBHH", parent, code, font, 0, 0, 0, 0, 0x1010, 3))

    fonts = [record(43, pack("<HHH", 220, *font), bytes(15), wide("Calibri")) for font in FONTS.values()]
    return between(
        278,
        counted(615, [record(44, pack("<H", 164 + n), wide(code)) for n, (code, _) in enumerate(styles)]),
        counted(611, fonts),
        counted(626, [style(0xFFFF, 0, 0)]),
        counted(617, [style(0, 164 + n, struck) for n, (_, struck) in enumerate(styles)]),
        counted(505, [record(507, pack("<3H" + "HHB" * 2, 0, 0, 2, 28, 5, 1, 29, 5, struck)) for _, struck in rules]),
    )


def string(value):
    if isinstance(value, str):
        return record(19, b"\0", wide(value))
    text, starts = "", b""
    for run, font in value:
        text, starts = text + run, starts + pack("<HH", len(text), list(FONTS).index(font))
    return record(19, b"\1", wide(text), pack("<I", len(value)), starts)


def relations(targets):
    listed = "".join(
        f'<Relationship Id="r{n}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for n, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def between(kind, *records, head=b""):
    """The record that ends a group has the next number after the one that begins it."""
    return record(kind, head) + b"".join(records) + record(kind + 1)


def record(kind, *fields):
    body = b"".join(fields)
    return varying(kind) + varying(len(body)) + body


def varying(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varying(number >> 7)


def wide(text):
    return pack("<I", len(text)) + text.encode("utf-16-le")


def literal(text):
    return b"\x17" + pack("<H", len(text)) + text.encode("utf-16-le")
