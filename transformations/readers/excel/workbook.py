"""Opens a workbook of any kind, and loads its sheets as grids of text."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from operator import call
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine
from lxml import etree

from transformations.budget import Budget
from transformations.input_file import InputFile
from transformations.limits import Limits, in_bytes
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.excel.grid import Grid
from transformations.readers.excel.marks import Cell, Marks, Run, Scanner, Style
from transformations.readers.excel.ods_file import OdsFile
from transformations.readers.excel.package import Package
from transformations.readers.excel.scan import Scan
from transformations.readers.excel.xlsb_package import XlsbPackage
from transformations.readers.excel.xlsx_chunks import chunks_of_rows, last_value
from transformations.readers.excel.xlsx_package import XlsxPackage
from transformations.readers.file import ZIP, unsupported
from transformations.readers.forked import in_copies, spare_cores
from transformations.table import threads

__all__ = ["Grid", "Workbook", "refusing_damage"]

CELLS_WORTH_A_THREAD = 400_000
MOST_CELLS_IN_COPIES = 12_000_000  # the memory of a forked process is not watched
LARGE_SHEET_BYTES = 5_000_000
DAMAGE = (
    calamine.CalamineError,
    BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    etree.XMLSyntaxError,
    NotImplementedError,
    LookupError,
    ValueError,
    OverflowError,
)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise Refusal(Message("workbook_locked")) from None
    except BaseException as error:
        # A panic in the Rust library has no class that could be imported.
        # It also reports a record that is cut off as an OSError, but one with no number.
        is_cut_off = type(error) is OSError and error.errno is None
        if not (isinstance(error, DAMAGE) or is_cut_off or type(error).__name__ == "PanicException"):
            raise
        raise Refusal(Message("workbook_damaged", error=str(error))) from None


class Workbook:
    source: Scanner

    def __init__(self, file: InputFile, limits: Limits) -> None:
        self.file, self.limits, self.budget = file, limits, Budget(limits, [file.path])
        self.grids: dict[str, Grid] = {}
        self.copied_bytes = 0  # in the grids
        self.archive: ZipFile | None = None
        self.package: XlsxPackage | None = None
        self.ods: OdsFile | None = None
        self.currency_marks: dict[str, Marks] = {}
        with refusing_damage():
            with file.path.open("rb") as stream:
                if stream.read(4) == ZIP:
                    self._inspect(ZipFile(file.path))
            if self.archive is None:
                from transformations.readers.excel import xls_file

                self.budget.check(xls_file.copied_in_xls(records := xls_file.workbook_stream(file.path)))
            # Opening reads all the shared strings, so our own look at them goes alongside. So does a second book for
            # a second large sheet, where no copy of this process can take that one.
            large = self._large_sheets()
            starts: list[Callable[[], object]] = [self._open] * (2 if large > 1 and not spare_cores() else 1)
            opened = threads.in_threads(call, [*starts, lambda: self.package and large and self.package.strings])
            self.idle = [book for book in opened if isinstance(book, calamine.CalamineWorkbook)]
            if self.archive is None:
                self.source = xls_file.XlsFile(records)
        sheets = [sheet for sheet in self.idle[0].sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]

    def _inspect(self, archive: ZipFile) -> None:
        self.archive = archive
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > self.limits.unpacked_bytes:
            size, limit = in_bytes(unpacked), in_bytes(self.limits.unpacked_bytes)
            raise Refusal(Message("workbook_too_large", size=size, limit=limit))
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise calamine.PasswordError
        package = Package(archive, self.budget)
        self.budget.check(sum(package.size_of(f"xl/sharedStrings.{kind}") for kind in ("xml", "bin")))
        if "xl/workbook.xml" in package.members:
            self.source = self.package = XlsxPackage(archive, self.budget)
        elif "content.xml" in package.members:
            self.source = self.ods = OdsFile(package)
            # The library loads all the sheets of such a file as it opens it, so their sizes are checked first.
            self.budget.check(sum(scan.copied_bytes for scan in self.ods.scan_all(self._telling_styles()).values()))
        elif "xl/workbook.bin" in package.members:
            self.source = XlsbPackage(archive, self.budget)
        else:
            raise unsupported(Message("other_archive"))

    def _large_sheets(self) -> int:
        if self.package is None:
            return 0
        members = map(self.package.archive.getinfo, self.package.sheet_parts.values())
        return sum(member.file_size > LARGE_SHEET_BYTES for member in members)

    def _open(self) -> calamine.CalamineWorkbook:
        # Given a path, the library would trust the extension.
        with self.ods.mended() if self.ods and self.ods.is_mended else self.file.path.open("rb") as stream:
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
            if name not in self.grids and isinstance(self.source, XlsbPackage):
                return self.source.holds_data(name)
        return bool(self.grid(name).filled.any() or self.grid(name).unsaved_formulas)

    def grid(self, name: str) -> Grid:
        self.load([name])
        return self.grids[name]

    def load(self, names: Iterable[str]) -> None:
        if not (wanted := [name for name in dict.fromkeys(names) if name not in self.grids]):
            return
        with refusing_damage():
            styles, is_xlsx = self._telling_styles(), self.package is not None
            scans = threads.in_threads(lambda name: self.source.scan(name, styles), wanted, worthwhile=is_xlsx)
            cells = sum((scan.lowest[0] + 1) * (scan.rightmost[1] + 1) for scan in scans)
            if len(scans) > 1 and cells > self.limits.cells:
                raise Refusal(Message("workbook_too_large.cells", cells=cells, limit=self.limits.cells))
            self.budget.check(self.copied_bytes + (copied := sum(scan.copied_bytes for scan in scans)))
            self.copied_bytes += copied
            pairs = list(zip(wanted, scans, strict=True))
            if is_xlsx and cells > CELLS_WORTH_A_THREAD:
                shared = in_copies if cells < MOST_CELLS_IN_COPIES else threads.in_threads
                grids = shared(lambda pair: self._load(*pair), pairs)
            else:
                grids = [self._load(*pair) for pair in pairs]
        self.grids.update(zip(wanted, grids, strict=True))

    def runs(self, name: str) -> dict[Cell, list[Run]]:
        with refusing_damage():
            return self.source.scan(name, (), all_runs=True).marks.runs

    @property
    def signs(self) -> set[str]:
        """The currencies and units that any style has, used or not."""
        return {style.format.sign for style in self.source.styles.values()} - {""}

    def priced(self, name: str) -> Marks:
        """Marks that hold the cells with a currency or unit. With one in all, they are seldom needed."""
        if len(self.signs) != 1:
            return self.grid(name).marks
        if name not in self.currency_marks:
            with refusing_damage():
                self.currency_marks[name] = self.source.scan(name, self._styles(lambda s: s.format.sign)).marks
        return self.currency_marks[name]

    def _styles(self, test: Callable[[Style], object]) -> set[int]:
        return {number for number, style in self.source.styles.items() if test(style)}

    def _telling_styles(self) -> set[int]:
        is_mixed = len(self.signs) > 1
        return self._styles(lambda style: style.changes_reading or (is_mixed and style.format.sign))

    def _load(self, name: str, scan: Scan) -> Grid:
        try:
            book = self.idle.pop()
        except IndexError:
            book = self._open()  # one book cannot load two sheets at once
        is_binary = not (self.package or self.ods)
        sheet = book.get_sheet_by_name(name, load_merged_cells=is_binary, load_hyperlinks=scan.has_links)
        self.idle.append(book)
        merges, marks = sheet.merged_cell_ranges or [] if is_binary else scan.merges, scan.marks
        grid = Grid(name, [], merges, list(marks.errors), unsaved_formulas=scan.unsaved_formulas, marks=marks)
        for link in sheet.hyperlinks if scan.has_links else ():
            marks.add_link(*link.range, link.target, link.location)
        if sheet.start is not None and sheet.end is not None:
            self.limits.check_table(Message("whole_sheet", name=name), sheet.end[0], sheet.width)
            grid.fill(sheet, left=sheet.start[1])
        grid.apply_formats(marks, self.source.styles)
        # The scan of xlsx finds negative dates by itself, and ods stores no dates as numbers.
        if grid.has_times and is_binary:
            grid.apply_formats(
                self.source.scan(name, self._styles(lambda s: s.format.is_date)).marks, self.source.styles
            )
        grid.mend_texts()
        return grid
