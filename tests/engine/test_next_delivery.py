"""A format that the wizard proposed, or that keeps an answer, on the same supplier's next file and on another's."""

import pytest

from tests.engine.helpers import convert, notices, records, refusal, rejected, rows, workbook
from transformations import InputFile, Limits, Refusal
from transformations.dates_in_names import undated, without_date
from transformations.options.answers import GivenAnswer
from transformations.options.keeping import with_answer
from transformations.options.parsing import parse
from transformations.suggest.formats.choices import Choices
from transformations.suggest.formats.look import first_that_fits, look_at

HEADER = ["SKU", "Name", "Colour", "Unit", "Price Jan 2027"]


def goods(start=0, count=4):
    return [[f"W-{n:03}", f"Bracket {n}", "grey", "PCE", n + 0.25] for n in range(start, start + count)]


def text(lines):
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def without(position, lines):
    return [line[:position] + line[position + 1 :] for line in lines]


def mapping(*names):
    return [{"type": "mapping", "fields": [{"name": name} for name in names]}]


@pytest.fixture
def look(tmp_path):
    def look(content, **choices):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return look_at(InputFile(tmp_path / "file"), parse(Choices, choices), Limits())

    return look


saved_both_ways = pytest.mark.parametrize("save", [text, lambda lines: workbook(List=lines)], ids=["csv", "xlsx"])


@pytest.mark.parametrize(
    ("name", "lasting"),
    [
        ("Price Jan 2027", "Price"),
        ("Preis März 27", "Preis"),
        ("price_2027_01", "price"),
        ("Prix (01/02/2027)", "Prix"),
        ("Q1 2027 net", "net"),
        ("Stock KW 12", "Stock"),
        ("Price Feb2027", "Price"),
    ],
)
def test_a_date_in_a_name(name, lasting):
    assert without_date(name) == lasting


@pytest.mark.parametrize("name", ["Marke", "EAN13", "Decimal", "EF002027x1", "Price 100", "Mainz", "DIN 912"])
def test_no_date_in_a_name(name):
    assert undated(name) == name


@saved_both_ways
def test_a_column_may_go_and_a_month_may_change(look, save):
    params = look(save([HEADER, *goods()])).params
    later = save([["Our prices"], [], *without(2, [[*HEADER[:4], "Price Feb 2027"], *goods(1)])])
    result = convert(later, params, must_fit=True, steps=mapping("SKU", "Price"))
    assert rows(result)[:2] == [["SKU", "Price"], ["W-001", "1.25"]]
    assert '"Colour"' in notices(result)["columns_gone"].message
    assert 'needs column "Colour"' in refusal(later, params, steps=mapping("SKU", "Colour"))


@saved_both_ways
def test_other_files_do_not_fit(look, save):
    params = look(save([HEADER, *goods()])).params
    assert '"Unit"' in refusal(save([["SKU", "Name", "Colour", "Pack", HEADER[4]], *goods()]), params, must_fit=True)
    assert '"SKU"' in refusal(save(without(0, [HEADER, *goods()])), params, must_fit=True)
    assert "could each be" in refusal(save([[*HEADER, "Price Feb 2027"], *goods()]), params, must_fit=True)


def test_a_format_with_all_its_columns_goes_before_one_that_lost_some(look, tmp_path):
    wide, narrow = text([HEADER, *goods()]), text(without(2, [HEADER, *goods()]))
    formats = [{"name": n, "file_type": "csv", "params": look(c).params} for n, c in (("A", wide), ("B", narrow))]
    report = convert(narrow, formats=formats).report
    assert (report.format, report.also_fit, convert(wide, formats=formats).report.format) == ("B", ["A"], "A")
    only_wide = convert(wide, formats=formats[:1]).plan.formats
    assert first_that_fits(InputFile(tmp_path / "file"), only_wide, Limits()) is None


def test_category_sheets_may_be_renamed_and_added(look):
    params = look(workbook(Bolts=[HEADER, *goods()], Nuts=[HEADER, *goods(4)], Old=[HEADER, *goods()])).params
    for names in (["Bolts", "Nuts and washers", "Ropes"], ["Screws", "Washers", "Ropes"]):
        sheets = {name: [HEADER, *goods(4 * n)] for n, name in enumerate(names)}
        result = convert(workbook(Notes=[["Hello"]], Old=[HEADER, *goods()], **sheets), params, must_fit=True)
        assert sorted(row["SKU"] for row in records(result)) == [code for code, *_ in goods(0, 12)]
        assert not result.report.questions
    with_copy = convert(workbook(Bolts=[HEADER, *goods()], Copy=[HEADER, *goods()]), params)
    assert ([question.code for question in with_copy.report.questions], len(rejected(with_copy))) == (
        ["similar_sheets"],
        4,
    )


@pytest.mark.parametrize(("answer", "count"), [("append", 8), ("skip", 4)])
def test_the_plain_reading_asks_about_a_second_sheet_of_the_same_columns(answer, count):
    content = workbook(Bolts=[HEADER, *goods()], Nuts=[HEADER, *goods(4)])
    asked = convert(content).report
    assert (asked.rows.output, asked.rows.rejected, asked.questions[0].option) == (4, 4, "similar_sheets")
    given = {"option": "similar_sheets", "value": answer}
    kept = with_answer(asked.plain_format["params"], GivenAnswer(**given))
    for result in (convert(content, answers=[given]), convert(content, kept, must_fit=True)):
        assert (result.report.rows.read, result.report.rows.output, result.report.questions) == (count, count, [])


@saved_both_ways
def test_the_plain_format_reads_alike_and_knows_its_supplier(save):
    plain = convert(save([["Price list"], [], HEADER, *goods()]))
    params = plain.report.plain_format["params"]
    assert rows(convert(save([HEADER, *goods()]), params, must_fit=True)) == rows(plain)
    later = [*HEADER[:4], "Price Feb 2027", "New"]
    assert rows(convert(save([later, *([*row, "x"] for row in goods())]), params, must_fit=True))[0] == later
    assert "lacks" in refusal(save([["SKU", "Text", "EAN", "Unit", "Net"], *goods()]), params, must_fit=True)


def test_an_answer_is_kept_in_the_sheet_that_it_is_about():
    params = {"sheets": [{"name": "de", "columns": [None]}, {"name": "UK 2026", "columns": [None], "any_name": True}]}

    def kept(part):
        changed = with_answer(params, GivenAnswer(option="decimal_separator", value=",", part=part))
        return [holder.get("decimal_separator") for holder in (changed, *changed["sheets"])]

    assert kept("") == [",", None, None]
    assert kept("DE") == kept("list.xlsx / DE") == [None, ",", None]
    assert kept("UK 2027") == [None, None, ","]


def test_an_answer_about_a_sheet_holds_in_the_plain_reading():
    steps = [{"type": "normalization", "fields": [{"name": "price", "type": "number"}]}]
    answers = [{"option": "decimal_separator", "value": ",", "part": "S"}]
    assert rows(convert(workbook(S=[["sku", "price"], ["A", "1.299"]]), steps=steps, answers=answers))[1][1] == "1299"


def test_one_repeated_key_leaves_the_price_sheet_joined(look):
    prices = [["SKU", "Net"], *([code, 5] for code, *_ in goods())]
    found = look(workbook(Items=[HEADER, *goods()], Prices=[*prices, ["W-001", 6]]))
    assert ("Net" in found.preview["columns"], found.choices.key) == (True, ["SKU"])
    assert (found.preview["counts"]["output"], found.preview["counts"]["rejected"]) == (4, 1)
    tiers = look(workbook(Items=[HEADER, *goods()], Prices=[*prices, *prices[1:]]))
    assert 'Sheet "Prices" is about the same items' in tiers.preview["notices"][0]


def test_a_feature_may_be_missing_but_not_a_listed_column(look):
    features = [["SKU", "Feature", "Value"], *([code, name, 1] for code, *_ in goods() for name in ("Width", "Load"))]
    params = look(workbook(Items=[HEADER, *goods()], Features=features)).params
    later = workbook(Items=without(2, [HEADER, *goods()]), Features=[row for row in features if "Load" not in row])
    table = convert(later, params, must_fit=True).table
    assert [table.may_lack(name) for name in ("Load", "Colour", "Widht")] == [True, False, False]
    assert not convert(later).table.may_lack("Load")


def test_an_xml_element_that_every_item_had_may_go(look):
    item = '<item id="{0}"><name>N{0}</name><ean>400{0}</ean><price>1.5</price><colour>red</colour></item>'
    found = look(f"<r>{''.join(map(item.format, range(3)))}</r>")
    table = convert('<r><item id="1"><name>N</name><price>2</price></item></r>', found.params).table
    assert found.choices.key == ["@id"]
    assert [name for name, column in table.columns.items() if column.is_absent] == ["ean", "colour"]


def test_the_wizard_asks_and_puts_the_answer_into_its_format(look):
    items = [["SKU", "Name", "Unit"], *([f"0{n}00", f"Bracket {n}", "PCE"] for n in range(1, 5))]
    content = workbook(Items=items, Prices=[["SKU", "Net"], [100, 1], *([code, 2] for code, *_ in items[2:])])
    assert [question["option"] for question in look(content).questions] == ["loose_keys"]
    answered = look(content, answers=[{"option": "loose_keys", "value": True}])
    assert (answered.questions, answered.params["sheets"][1]["join"]["loose_keys"]) == ([], True)
    assert answered.preview["rows"][0] == ["0100", "Bracket 1", "PCE", "1"]


GOODS = "sku;name;unit;price\nA1;Bolt;PCE;2,50\nA2;Nut;PCE;3,50\nA3;Rope;MTR;4,00\n"
HEADLESS = [[1001, "Nut", "0,10"], [1002, "Bolt", "0,25"], [1003, "Rope", "1,80"]]
DOUBTFUL = {
    "no header": "1001;Nut;0,10\n1002;Bolt;0,25\n1003;Rope;1,80\n",
    "no header in a sheet": workbook(S=HEADLESS),
    "headings": GOODS.replace("A1", "Fasteners;;;\nA1").replace("A3", "Ropes and chains;;;\nA3"),
    "units": workbook(S=[["sku", "name", "weight"], [None, None, "[kg]"], ["A1", "Bolt", 2], ["A2", "Nut", 4]]),
    "encoding": "sku,ilość,name\n1,2,Łącznik żółty\n2,3,Śruba z łbem\n3,4,Wąż ogrodowy\n".encode("cp1250"),
    "garbled": "sku,GrÃ¶ÃŸe,name\n1,M,CÃ¢ble\n2,L,CafÃ©\n",
}


def outcome(*args, **kwargs):
    """The rows, or None; the questions; and the plain format."""
    try:
        result = convert(*args, **kwargs)
    except Refusal as refused:
        return None, refused.questions, refused.plain_format
    return rows(result), result.report.questions, result.report.plain_format


@pytest.mark.parametrize("content", DOUBTFUL.values(), ids=DOUBTFUL)
def test_an_answer_reads_alike_for_one_run_when_kept_and_in_the_wizard(look, content):
    _, (question, *_), plain = outcome(content)
    assert question.option in [asked["option"] for asked in look(content).questions]
    for answer in question.answers:
        given = {"option": question.option, "value": answer.value, "part": question.part}
        once, questions, _ = outcome(content, answers=[given])
        assert once
        assert question.id not in [asked.id for asked in questions]
        assert outcome(content, with_answer(plain["params"], GivenAnswer(**given)), must_fit=True)[0] == once
        found = look(content, answers=[given])
        assert outcome(content, found.params, must_fit=True)[:2] == (once, []), found.problem
