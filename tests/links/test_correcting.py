"""A supplier corrects rejected rows on the page or in the workbook."""

import gzip
import random
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import xlwt
from django.core.exceptions import ValidationError
from openpyxl import Workbook

from imports.deliveries.links.rejected import count_for_supplier, rejected_workbook
from imports.files.models import InputFormat
from imports.jobs.models import Job
from tests.admin.reviewing import Reviewer
from tests.admin.suppliers import deliver, live
from tests.links.supplying import FIELDS, GERMAN, saved, texts_in, work

FILE = "Nr;Text;Preis\nA;Rohr;1,50\nB;Muffe;auf Anfrage\nC;Bogen;0,50\nD;Kappe;\n"


def test_rows_are_corrected_on_the_page_in_the_suppliers_own_columns(guest):
    job = guest.deliver(FILE)
    assert guest.reasons(job) == [
        'Column "Preis": enter a number, without any words.',
        'Column "Preis": enter a number of at least 1.',
        'Fill in column "Preis".',
    ]
    guest.correct(job, {"auf Anfrage": "1.299", "0,50": "noch offen"})
    assert live(guest.supplier) == {"A": "1.5", "B": "1299"}  # as the file writes its numbers
    guest.correct(job, {"noch offen": "5", "": "7,25"})
    assert live(guest.supplier) == {"A": "1.5", "B": "1299", "C": "5", "D": "7.25"}
    assert (job.status, {each.author for each in job.corrections.all()}) == ("done", {"The supplier"})
    assert "nothing for you to correct" in guest.reads(job)


def test_a_double_click_corrects_once(guest):
    job = guest.deliver(FILE)
    form = guest.form(job, {"0,50": "5"})
    assert [guest.submit(job, form).status_code for _ in range(2)] == [302, 302]
    assert "being checked" in guest.reads(job)
    other = guest.submit(job, {name: value or "9" for name, value in form.items()})
    assert "again in a moment" in guest.text(other) and 'value="9"' in other.text
    work()
    assert guest.submit(job, form).url.endswith("?unchanged")
    assert (job.corrections.count(), job.follow_ups.count()) == (1, 1)


def test_columns_that_a_format_renames_and_a_step_divides_keep_the_suppliers_names(make_guest, organization):
    divided = {"type": "compute", "fields": [{"name": "price", "expression": "price / 100"}]}
    guest = make_guest([{"type": "mapping", "fields": [{"name": "sku"}, {"name": "price", "from": "p"}]}, divided])
    columns = [{"name": "sku", "value_from": "Nr"}, {"name": "p", "value_from": "Cent"}]
    own = InputFormat.objects.create(organization=organization, name="F", file_type="csv", params={"columns": columns})
    guest.supplier.set_formats([own])
    job = guest.deliver("Nr;Cent\nA;150\nB;50\nC;\nD;x\n")
    assert guest.reasons(job) == [
        'Column "Cent": the number is too low. Check and correct it.',
        'Fill in column "Cent".',
        'Column "Cent": enter a number, without any words.',
    ]
    guest.correct(job, {"50": "500", "": "600", "x": "700"})
    assert {sku: float(price) for sku, price in live(guest.supplier).items()} == {"A": 1.5, "B": 5, "C": 6, "D": 7}


def test_one_of_two_rows_for_an_article_is_left_out(guest):
    job = guest.deliver("Nr;Text;Preis\nA;Rohr;1\nB;Alt;2\nB;Neu;3\n")
    assert "row 4 is for the same article" in guest.reasons(job)[0]
    guest.submit(job, guest.form(job, {}) | {"1:out": "on"})
    work()
    assert live(guest.supplier, "title") == {"A": "Rohr", "B": "Neu"}


@pytest.mark.parametrize("channel", ["link", "mail"])
def test_the_corrected_workbook_merges_into_the_waiting_job(guest, channel):
    job = guest.deliver(FILE)
    book = guest.workbook(job)
    guest.correct(job, {"0,50": "offen"})  # the workbook still has 0,50 there, which must not come back
    sheet = book.active
    assert [cell.value for cell in sheet[1]][4:] == ["Nr", "Text", "Preis"]
    sheet["G2"], sheet["F2"], sheet["D4"] = 1.299, "Muffe, lang", "X"
    sheet.move_range("A2:G2", rows=5)
    if channel == "link":
        assert guest.send(saved(book), "rows.xlsx", f"{job.pk}/rows.xlsx").status_code == 302
    else:
        assert deliver(guest.supplier, saved(book), run=False, name="rows.xlsx", channel=channel) == job
    work()
    assert {sku: float(price) for sku, price in live(guest.supplier).items()} == {"A": 1.5, "B": 1.299}
    assert live(guest.supplier, "title")["B"] == "Muffe, lang"
    assert list(guest.form(job, {}).values())[1:] == ["offen"]
    assert Job.objects.filter(kind="delivery").count() == 1

    sheet["G7"] = 12.5  # a slip in a row that has been taken by now
    guest.deliver(saved(book), "rows.xlsx")
    assert float(live(guest.supplier)["B"]) == 12.5
    sheet["E7"], sheet["D4"], sheet["G4"] = "B2", None, 3
    assert "cannot be made here: #3, #1." in guest.text(guest.send(saved(book), "rows.xlsx"))
    sheet["D7"] = sheet["D4"] = "x"
    guest.deliver(saved(book), "rows.xlsx")
    assert list(live(guest.supplier)) == ["A"]


def as_xls(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("Tabelle")
    for number, row in enumerate(rows):
        for position, value in enumerate(row):
            sheet.write(number, position, value)
    return saved(book)


def zipped(**members):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name.replace("_", "."), member)
    return content.getvalue()


def test_corrections_are_recognized_however_they_were_saved(guest):
    job = guest.deliver(FILE)
    book, copy = guest.workbook(job), Workbook()
    book.active["G2"] = 2
    rows = [[value or "" for value in row] for row in book.active.values]
    text = "".join(";".join(f'"{value}"' for value in row) + "\n" for row in rows)
    ods = zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet", content_xml=f"<p>{rows[0][0]}</p>")
    packed = [gzip.compress(text.encode()), zipped(a_jpg="x", rows_xlsx=saved(book))]
    for content in (text, text.encode("utf-16"), as_xls(rows), ods, *packed):
        assert "Save them as an Excel workbook" in guest.text(guest.send(content, "rows"))
    for row in rows:
        copy.active.append(row)
    assert guest.deliver(saved(copy), "rows.xlsx") == job
    assert live(guest.supplier) == {"A": "1.5", "B": "2"}


def test_a_workbook_that_comes_back_untouched_changes_nothing(guest):
    chance = random.Random(3)
    pieces = ["=1+1", "<b>", "\r\n", "\n", "\x01", "_x0041_", " ", "007", "é", "#N/A", "'", "\t", "a"]
    texts = ["".join(chance.choices(pieces, k=4)) for _ in range(60)]
    job = guest.deliver("Nr;Text;Preis\nA;a;1\n" + "".join(f'N{n};"{text}";x\n' for n, text in enumerate(texts)))
    assert count_for_supplier(job) == 60
    assert not [cell for row in guest.workbook(job).active for cell in row if cell.data_type == "f"]
    assert not guest.page(job).xpath("//fieldset//b")
    for content in (rejected_workbook(job), saved(guest.workbook(job))):
        assert guest.send(content, "rows.xlsx").url.endswith("?unchanged")


@pytest.mark.parametrize(
    ("cell", "value", "said"),
    [("G1", "Neu", "headings have been changed"), ("E9", "Z", "Row 9"), ("A3", "#1", "Row 3"), ("D2", "no", "an x")],
)
def test_a_workbook_in_doubt_is_refused_whole(guest, cell, value, said):
    job = guest.deliver(FILE)
    book = guest.workbook(job)
    book.active["G2"], book.active[cell] = 5, value
    assert said in guest.text(guest.send(saved(book), "rows.xlsx"))
    assert not job.corrections.exists()


def test_corrections_never_pass_for_a_delivery(guest, make_guest):
    job = guest.deliver(FILE)
    content = rejected_workbook(job)
    assert "not the workbook from this page" in guest.text(
        guest.send("Nr;Text;Preis\nB;M;2\n", to=f"{job.pk}/rows.xlsx")
    )
    assert "not for any delivery of this supplier" in guest.text(make_guest(name="Other").send(content, "rows.xlsx"))
    form = guest.form(job, {"0,50": "5"})
    guest.deliver(FILE + "E;Neu;4\n")
    assert "takes no more corrections" in guest.text(guest.submit(job, form))
    with pytest.raises(ValidationError, match="takes no more corrections"):
        deliver(guest.supplier, content, name="rows.xlsx", channel="sftp")
    assert live(guest.supplier) == {"A": "1.5", "E": "4"}


def test_what_a_colleague_typed_is_neither_shown_nor_applied(guest, client_as):
    job = guest.deliver(FILE)
    reviewer = Reviewer(client_as("member"), job)
    reviewer.fix(3, "ask Rival")
    reviewer.apply()
    reviewer.fix(4, "77")
    assert "Rival" not in guest.get(f"{job.pk}/").text + texts_in(guest.workbook(job))
    assert guest.reasons(job) == ['Fill in column "Preis".']
    guest.correct(job, {"": "3"})
    assert live(guest.supplier) == {"A": "1.5", "D": "3"}


def test_a_guard_holds_a_correction_and_the_supplier_is_not_told(make_guest):
    guest = make_guest([GERMAN], [FIELDS], guards=[{"column": "price", "rise_percent": 10}])
    guest.deliver("Nr;Text;Preis\nA;a;1\nB;b;41,37\n")
    job = guest.deliver("Nr;Text;Preis\nA;a;1\nB;b;x\n")
    guest.correct(job, {"x": "900"})
    assert (live(guest.supplier)["B"], job.changes_waiting) == ("41.37", 1)
    assert "Received" in guest.reads(job) and "41" not in guest.reads(job).split("2 rows")[1]
