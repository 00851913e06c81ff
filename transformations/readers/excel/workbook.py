"""Opens a workbook of any kind, and loads its sheets as grids of text."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, islice
from zipfile import BadZipFile, ZipFile

import numpy as np
import pyarrow.compute as pc
import python_calamine as calamine
from lxml import etree

from transformations.limits import Limits, in_bytes
from transformations.messages.errors import Refusal
from transformations.names import quote
from transformations.readers.excel.cells import Oddities, read_cells
from transformations.readers.excel.ods_scan import scan_ods
from transformations.readers.excel.scan import Cell, Scan
from transformations.readers.excel.xlsb_scan import scan_xlsb
from transformations.readers.excel.xlsx_package import XlsxPackage
from transformations.readers.excel.xlsx_scan import chunks_of_rows, last_value, scan_sheet
from transformations.readers.file import ZIP, InputFile, unsupported
from transformations.table import arrays
from transformations.table.column import Column

BATCH_CELLS = 100_000
CELLS_WORTH_A_THREAD = 400_000
LARGE_SHEET_BYTES = 5_000_000
DAMAGE = (
    calamine.CalamineError,
    BadZipFile,
    zlib.error,
    EOFError,
    etree.XMLSyntaxError,
    NotImplementedError,
    LookupError,
    ValueError,
    OverflowError,
)


@dataclass
class Grid:
    """A sheet's cells, from A1 on."""

    name: str
    columns: list[Column]
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)
    errors: list[tuple[Cell, str]] = field(default_factory=list)
    huge_numbers: list[Cell] = field(default_factory=list)
    unsaved_formulas: list[Cell] = field(default_factory=list)

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def filled(self) -> arrays.Mask:
        """The rows that are not blank."""
        return ~arrays.blank_rows((column.text for column in self.columns), self.height)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise Refusal("The workbook is password-protected. Save it without a password.") from None
    except BaseException as error:
        # A panic in the Rust library has no class that could be imported.
        if not isinstance(error, DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise Refusal(
            "The file is not a readable workbook: it is cut off, damaged, or another kind of document "
            f"({quote(error)}). Open it in a spreadsheet program and save it again, or ask for it once more."
        ) from None


class Workbook:
    def __init__(self, file: InputFile, limits: Limits) -> None:
        self.file, self.limits = file, limits
        self.grids: dict[str, Grid] = {}
        self.archive: ZipFile | None = None
        self.package: XlsxPackage | None = None
        self.binary_package: XlsxPackage | None = None
        self.ods_scans: dict[str, Scan] = {}
        with refusing_damage():
            with file.path.open("rb") as stream:
                if stream.read(4) == ZIP:
                    self._inspect(ZipFile(file.path))
            # Opening reads all the shared strings, so a second book for a second large sheet opens alongside.
            self.idle = arrays.in_threads(lambda _: self._open(), range(2 if self._large_sheets() > 1 else 1))
        sheets = [sheet for sheet in self.idle[0].sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]

    def _inspect(self, archive: ZipFile) -> None:
        self.archive = archive
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > self.limits.unpacked_bytes:
            raise Refusal(
                f"The file unpacks to {in_bytes(unpacked)}; "
                f"the limit is {in_bytes(self.limits.unpacked_bytes)}. Split the file."
            )
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise calamine.PasswordError
        package = XlsxPackage(archive)
        if "xl/workbook.xml" in package.members:
            self.package = package
        elif "content.xml" in package.members:
            # The library loads all the sheets of such a file as it opens it.
            self.ods_scans = scan_ods(archive, package.members["content.xml"])
            for name, scan in self.ods_scans.items():
                scan.check_size(name, self.limits)
        elif "xl/workbook.bin" in package.members:
            self.binary_package = package
        else:
            raise unsupported("a ZIP archive or a document, not a workbook")

    def _large_sheets(self) -> int:
        if self.package is None:
            return 0
        members = map(self.package.archive.getinfo, self.package.sheet_parts.values())
        return sum(member.file_size > LARGE_SHEET_BYTES for member in members)

    def _open(self) -> calamine.CalamineWorkbook:
        # Given a path, the library would trust the extension.
        with self.file.path.open("rb") as stream:
            return calamine.CalamineWorkbook.from_filelike(stream)

    def close(self) -> None:
        self.idle.clear()
        self.grids.clear()
        if self.archive:
            self.archive.close()

    def holds_data(self, name: str) -> bool:
        with refusing_damage():
            if name not in self.grids and self.package and name in self.package.sheet_parts:
                with self.package.archive.open(self.package.sheet_parts[name]) as stream:
                    return any(last_value(*chunk) >= 0 for chunk in chunks_of_rows(stream))
            if name not in self.grids and self.binary_package and scan_xlsb(self.binary_package, name).filled_rows:
                return True
        return bool(self.grid(name).filled.any() or self.grid(name).unsaved_formulas)

    def grid(self, name: str) -> Grid:
        self.load([name])
        return self.grids[name]

    def load(self, names: Iterable[str]) -> None:
        wanted = [name for name in dict.fromkeys(names) if name not in self.grids]
        with refusing_damage():
            scans = arrays.in_threads(self._scan, wanted)
            cells = sum((scan.lowest[0] + 1) * (scan.rightmost[1] + 1) for scan in scans)
            if len(scans) > 1 and cells > self.limits.cells:
                raise Refusal(
                    f"The sheets have {cells:,} cells; the limit is {self.limits.cells:,} cells. Split the file."
                )
            large = self.package is not None and cells > CELLS_WORTH_A_THREAD
            grids = arrays.in_threads(lambda pair: self._load(*pair), zip(wanted, scans, strict=True), worthwhile=large)
        self.grids.update(zip(wanted, grids, strict=True))

    def rich_text(self, name: str) -> dict[Cell, str]:
        with refusing_damage():
            return self.package.rich_text(name) if self.package else {}

    def _scan(self, name: str) -> Scan:
        if self.binary_package:
            scan = scan_xlsb(self.binary_package, name)
            scan.check_size(name, self.limits)
            return scan
        if not self.package or name not in self.package.sheet_parts:
            return self.ods_scans.get(name, Scan())
        with self.package.archive.open(self.package.sheet_parts[name]) as stream:
            return scan_sheet(stream, name, self.package.zero_styles, self.limits)

    def _load(self, name: str, scan: Scan) -> Grid:
        try:
            book = self.idle.pop()
        except IndexError:
            book = self._open()  # one book cannot load two sheets at once
        sheet = book.get_sheet_by_name(name, load_merged_cells=not self.ods_scans)
        self.idle.append(book)
        merges = scan.merges if self.ods_scans else sheet.merged_cell_ranges or []
        grid = Grid(name, [], merges, unsaved_formulas=scan.unsaved_formulas)
        if sheet.start is None or sheet.end is None:
            return grid
        self.limits.check_table(f"Sheet {quote(name)}", sheet.end[0], sheet.width)
        _fill(grid, sheet, left=sheet.start[1])
        _restore_zeros(grid, scan)
        return grid


def _fill(grid: Grid, sheet: calamine.CalamineSheet, left: int) -> None:
    """Rows start at the top of the sheet, but columns at the first one that is used."""
    parts: list[list[Column]] = [[] for _ in range(sheet.width)]
    rows, top = sheet.iter_rows(preserve_errors=True, empty_as_none=True), 0
    width = sheet.width
    while cells := list(chain.from_iterable(islice(rows, max(BATCH_CELLS // width, 2000)))):
        for position in range(width):
            oddities = Oddities()
            parts[position].append(read_cells(cells[position::width], oddities))
            grid.errors += [((top + row, left + position), text) for row, text in oddities.errors]
            grid.huge_numbers += [(top + row, left + position) for row in oddities.huge]
        top += len(cells) // width
    grid.columns = [*[Column.of("", top)] * left, *map(Column.stacked, parts)]


def _restore_zeros(grid: Grid, scan: Scan) -> None:
    cells = np.array(scan.zero_padded, np.int64).reshape(-1, 3)
    cells = cells[(cells[:, 0] < grid.height) & (cells[:, 1] < len(grid.columns))]
    for position, digits in np.unique(cells[:, 1:], axis=0).tolist():
        column = grid.columns[position]
        styled = np.zeros(grid.height, bool)
        styled[cells[(cells[:, 1] == position) & (cells[:, 2] == digits), 0]] = True
        styled &= column.numbers & ~arrays.found(column.text, r"\.")
        grid.columns[position] = column.with_text(
            arrays.patched(column.text, styled, partial(zero_filled, digits=digits))
        )


def zero_filled(numbers: arrays.Text, digits: int) -> arrays.Text:
    padded = pc.ascii_lpad(pc.ascii_ltrim(numbers, "-"), digits, "0")
    return pc.if_else(pc.starts_with(numbers, "-"), arrays.joined("-", padded), padded)
