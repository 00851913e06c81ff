"""LibreOffice Calc opens the downloads, and saves what it shows."""

import csv
import subprocess
from datetime import datetime

import openpyxl
import pytest

from tests.engine.helpers import convert
from tests.engine.test_writers import as_csv
from tests.programs import require_program
from transformations.writers import downloads

TEXTS = ["007", "4006381333931", "98765432109876543210", "1e5", "1/2", "TRUE", "Größe ½ é 😀", 'a, "b"; c', "a\nb"]
FORMULAS = ["=1+1", "+ABS(1)", "-ABS(1)", "@ABS(1)"]
HEADER = ["code", "price", "count", "day", "note"]
ROWS = [[text, "1234.50", "9876543210987653", "2027-03-04", "grün"] for text in TEXTS]
ROWS += [["small", "-0.05", "12", "1999-12-31", note] for note in (*FORMULAS, "+49 30 1", "-A1")]
BAD = [[code, "free", *rest] for code, _, *rest in ROWS]
FIELDS = [
    {"name": "price", "type": "number", "decimals": 2},
    {"name": "count", "type": "integer"},
    {"name": "day", "type": "date"},
]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    program, folder = require_program("soffice"), tmp_path_factory.mktemp("calc")
    convert(as_csv([HEADER, *ROWS, *BAD]), steps=[{"type": "normalization", "fields": FIELDS}]).save(folder)
    downloads.write_output_xlsx(folder / "output.parquet", folder / "output.xlsx")
    downloads.write_rejected_xlsx(folder / "rejected.parquet", folder / "faults.parquet", folder / "rejected.xlsx")
    for name, for_spreadsheets in [("api.csv", False), ("admin.csv", True)]:
        chunks = downloads.csv_chunks(folder / "output.parquet", for_spreadsheets=for_spreadsheets)
        (folder / name).write_bytes(b"".join(chunks))

    def calc(saved_as, *arguments):
        own_profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [program, own_profile, "--headless", "--convert-to", saved_as, "--outdir", "saved", *arguments]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)

    calc("csv:Text - txt - csv (StarCalc):44,34,76", "output.xlsx", "rejected.xlsx")
    # A CSV has no types. As in Calc's dialog, the columns of codes are marked as text.
    calc("xlsx", "--infilter=CSV:44,34,76,1,1/2/3/2,1033", "api.csv", "admin.csv")
    return folder / "saved"


def shown(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_the_output_workbook(opened):
    assert shown(opened / "output.csv") == [HEADER, *ROWS]


def test_the_workbook_of_rejected_rows(opened):
    header, *rows = shown(opened / "rejected.csv")
    assert [[row[header.index(name)] for name in HEADER] for row in rows] == BAD


@pytest.mark.parametrize("name", ["api", "admin"])
def test_the_csv(opened, name):
    header, *rows = openpyxl.load_workbook(opened / f"{name}.xlsx").active.rows
    assert [cell.value for cell in header] == HEADER
    assert all(cell.data_type != "f" for row in rows for cell in row)
    for cells, (code, price, count, day, note) in zip(rows, ROWS, strict=True):
        marked = f"'{note}" if note in FORMULAS else note
        assert [cell.value for cell in cells] == [code, float(price), count, datetime.fromisoformat(day), marked]
