"""Price lists with rows that are no articles, and ordinary ones that must raise no question."""

import pytest

from tests.engine.helpers import convert, notices, records, rejected, rows, workbook
from transformations import Refusal

HEADER = "sku;name;unit;price"
BOLT, NUT, ROPE, CHAIN = "A1;Bolt;PCE;2,50", "A2;Nut;PCE;3,50", "A3;Rope;MTR;4,00", "A4;Chain;MTR;1.200,25"
GOODS = [HEADER, BOLT, NUT, ROPE]
KEEP = dict.fromkeys(("units_row", "headings", "totals", "second_table"), "keep") | {"has_header": True}


def split(lines):
    return [line.split(";") for line in lines]


@pytest.fixture(params=["csv", "sheet"])
def read(request):
    def read(lines, columns=(None,), **options):
        if request.param == "csv":
            return convert("\n".join([*lines, ""]), {"columns": list(columns), **options})
        return convert(workbook(S=split(lines)), {"sheets": [{"name": "S", "columns": list(columns)}], **options})

    return read


def asked(read, *args, **options):
    try:
        return read(*args, **options).report.questions
    except Refusal as refusal:
        return refusal.questions


ORDINARY = {
    "no price": [*GOODS, "A4;Chain;;", "A5;;;", "A6;Hook;PCE;on request"],
    "a code alone": [HEADER, "A0;;;", BOLT, "MISC-A;;;", NUT, "B 17;;;"],
    "names alone": ["name;price", "Bolt;2", "Special bolt;", "Nut;3", "Rope, made to measure;"],
    "names first": ["name;unit;price", "Bolt;PCE;2", "Rope;;", "Nut;PCE;3", "Hook;PCE;", "Chain;;"],
    "continued": [HEADER, BOLT, ";zinc plated;;", ";DIN 933;;", NUT, ";self-locking, with a ring of nylon;;"],
    "tiers below": ["sku;name;from;price", "A1;Bolt;1;2,50", ";;100;2,10", "A2;Nut;1;3,50", ";;100;3,00"],
    "group once": ["group;sku;price", "Bolts;A1;2", ";A2;3", "Ropes;A3;5", ";A4;5"],
    "total care": [*GOODS, "A4;Total Care Oil;LTR;10,00", "A5;Total;LTR;20,00", "TOTAL-5W30;Oil;LTR;40,00"],
    "total care by name": ["name;price", "Bolt;2", "Nut;4", "Total Care Oil;9", "Colgate Total;3", "Summer tyre;18"],
    "the brand Total": ["brand;name;price", "Shell;Helix;20", "Total;Quartz;20", "Total;Rubia;31"],
    "numbered total care": ["sku;name;price", "1;Bolt;2", "2;Nut;3", "3;Total Care Oil;5"],
    "years": ["Product;2025;2026;2027", "Bolt;10;12;14", "Nut;3;4;5"],
    "one year": ["Werkstoff;2027", "Stahl;10", "Messing;12"],
    "sizes": ["Schuh;38;39;40", "Anna;5;0;2", "Berta;1;1;7"],
    "tiers": [";1;10;100", "Bolt;2,50;2,20;1,90", "Nut;1,50;1,20;0,90"],
    "dates": ["Artikel;01.01.2027;01.07.2027", "Bolt;2,50;2,60", "Nut;1,50;1,60"],
    "coded names": ["MATNR;VK1;VK2", "1001;2,50;2,60", "1002;1,50;1,60"],
    "foreign names": ["Indeks;Nazwa;Cena", "1001;Klucz;2,50", "1002;Lina;1,50"],
    "name and value": ["Name;Value", "Supplier;Volta", "Total length;120", "Colour;", "Unit;Size", "Weight;12"],
    "settings": ["Supplier;Volta", "Customer number;4711", "Currency;EUR", "Discount;15"],
    "features": ["sku;feature;value", "A1;Colour;red", "A1;Unit;Pack", "A2;Total weight;5", "A2;Name;Value"],
    "one column": ["brand", "Shell", "Total", "Aral"],
    "one column of codes": ["ean", "4006381333931", "4006381333948"],
    "units as values": ["unit;factor", "kg;1000", "g;1"],
    "unit table": ["from;to", "kg;g", "m;mm"],
    "dashes": [HEADER, "A0;-;-;-", BOLT, NUT],
    "blank rows": [HEADER, BOLT, "", "A2;Price label;PCE;on request", "", ROPE, CHAIN, "A5;Hook;PCE;1"],
    "capitals": ["name;unit;price", "BOLT;PCE;2", "SPECIAL BOLT;;", "NUT;PCE;3"],
    "total with a letter code": ["code;name;qty;price", "BLT;Bolt;1;2", "NUT;Nut;2;4", "TOT;Total Care Oil;;6"],
    "rising sizes": ["DN;15;20;25", "Kugelhahn;10;12;15", "Ventil;20;22;30"],
    "cross-sections": ["Typ;0,5;0,75;1,5", "H07V;10,20;12,50;15,00", "NYM;20,10;22,00;30,00"],
    "numbered names": ["F1;F2;F3", "A1;Bolt;1,20", "A2;Nut;0,40"],
    "a charge without a price": [*GOODS, "CARRIAGE;Carriage;;", "misc-1;Sundries;;", CHAIN],
    "a quantity that is a sum": ["sku;from;price", "A1;50;2,50", ";50;2,40", ";100;2,10", "A2;1;3,50"],
    "all words": ["Werkstoff;Oberfläche", "Stahl;verzinkt", "Stahl;blank", "Messing;blank"],
    "letter codes": ["code;name;price", "BLT;Bolt;2", "NUT;;", "RPE;Rope;4"],
}


@pytest.mark.parametrize("lines", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_list_is_read_whole(read, lines):
    result = read(lines)
    assert (rows(result)[1:], result.report.questions) == (split(filter(None, lines[1:])), [])


PROVEN = {
    "total": [*GOODS, "Total;;;10,00"],
    "label beside the sum": [*GOODS, ";;Summe:;10,00 €"],
    "with a count": [*GOODS, "Total général;3 articles;;10"],
    "on top": [HEADER, "Gesamt;;;10,00", BOLT, NUT, ROPE],
    "subtotals": [HEADER, BOLT, NUT, "Zwischensumme;;;6,00", ROPE, "Sous-total;;;4,00", "Grand total;;;10,00"],
    "named groups": [HEADER, BOLT, NUT, "Total fasteners;;;6,00", ROPE, ";Ropes Ergebnis;;4,00"],
    "order total": [*GOODS, ";Order total (GBP);;10,00"],
    "net amount": [*GOODS, ";Nettobetrag;;10,00"],
    "repeat": [HEADER, BOLT, HEADER, NUT, "", HEADER.upper(), ROPE],
    "files end to end": [HEADER, BOLT, "\ufeff" + HEADER, NUT, ROPE],
}


@pytest.mark.parametrize("lines", PROVEN.values(), ids=PROVEN)
def test_what_the_file_proves_is_filtered(read, lines):
    result = read(lines)
    assert (rows(result), result.report.questions, rejected(result)) == (split(GOODS), [], {})
    assert notices(result).keys() & {"total_row", "header_repeated"}
    assert rows(read(lines, **KEEP)) == split(filter(None, lines))


def test_a_sum_with_thousands(read):
    assert rows(read([*GOODS, CHAIN, "Summe;;;1.210,25"])) == split([*GOODS, CHAIN])


DOUBTFUL = {
    "wrong sum": ("totals", [*GOODS, "Total;;;11,00"]),
    "no sum": ("totals", [*GOODS, ";Summe:;;"]),
    "tax": ("totals", [*GOODS, "Summe netto;;;10,00", "MwSt. 19 %;;;1,90", "Summe brutto;;;11,90"]),
    "a sum with no label": ("totals", [*GOODS, ";;;10,00"]),
    "an average": ("totals", [*GOODS, "Total;;;10,00", "Average;;;3,33"]),
    "merged headings": ("headings", [HEADER, "Bolts;Bolts;Bolts;Bolts", BOLT, NUT, "Ropes;Ropes;Ropes;Ropes", ROPE]),
    "labelled headings": ("headings", [HEADER, "Famille;Visserie;;", BOLT, NUT, "Warengruppe:;Seile;;", ROPE]),
    "headings with a remark": ("headings", [HEADER, "Bolts;;;Discount A", BOLT, NUT, "Ropes;;;0,00", ROPE]),
    "a later heading among the names": ("headings", [HEADER, BOLT, NUT, ";Ropes and chains;;", ROPE]),
    "a heading in the header's repeat": ("headings", [HEADER, BOLT, NUT, "Ropes;name;unit;price", ROPE]),
    "ruled lines": ("headings", [HEADER, "---;----;--;---", BOLT, NUT, ROPE, "___;____;__;___"]),
    "a dash in each cell": ("headings", [HEADER, "-;-;-;-", BOLT, NUT, "–;–;–;–", ROPE]),
    "a count": ("headings", [*GOODS, "Anzahl Artikel;3;;"]),
    "units": ("units_row", [HEADER, ";;;EUR/Stk", BOLT, NUT, ROPE]),
    "units in brackets": ("units_row", [HEADER, "-;(Text);;[net]", BOLT, NUT, ROPE]),
    "second language": ("units_row", [HEADER, "Artikelnummer;Bezeichnung;Einheit;Preis", BOLT, NUT, ROPE]),
    "headings": ("headings", [HEADER, "Fasteners;;;", BOLT, NUT, "2. Ropes and chains;;;", ROPE]),
    "one heading": ("headings", [HEADER, BOLT, NUT, "ROPES;;;", ROPE]),
    "headings among the names": ("headings", [HEADER, ";Fasteners;;", BOLT, NUT, ";Ropes;;", ROPE]),
    "notes": ("headings", [*GOODS, "", "All prices are net.;;;", "Stand:;01.01.2027;;"]),
    "a rule below": ("headings", [*GOODS, "-----;;;"]),
    "second table": ("second_table", [*GOODS, "", "price;sku;name;unit", "9,00;B1;Saw;PCE"]),
    "another kind of table": ("second_table", [*GOODS, "", "Discount group;Percent;;", "Tools;15;;", "Ropes;20;;"]),
    "table above": ("second_table", ["Z1;Saw;PCE;9,00", "Z2;File;PCE;8,00", *GOODS]),
}


@pytest.mark.parametrize(("option", "lines"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_doubt_is_asked_and_every_answer_settles_it(read, option, lines):
    columns = [{"name": "sku"}, None]
    (question,) = asked(read, lines, columns)
    assert question.option == option
    for answer in question.answers:
        assert answer.shows
        result = read(lines, columns, **{option: answer.value})
        assert (result.report.questions, rejected(result)) == ([], {})
    assert rows(read(lines, columns, **{option: "skip"})) == split(GOODS)
    assert rows(read(lines, columns, **KEEP)) == split(filter(None, lines[lines.index(HEADER) :]))


def test_headings_are_filled_down(read):
    lines = ["name;price", "Fasteners;", "Bolt;2", "Nut;3", "Ropes;", "Rope;4", "", "* Prices are net;"]
    expected = ["name;price;Heading", "Bolt;2;Fasteners", "Nut;3;Fasteners", "Rope;4;Ropes"]
    assert rows(read(lines, headings="fill_down")) == split(expected)


@pytest.mark.parametrize("heading", ["{0};{0};{0}", "Warengruppe:;{0};", "1;{0};", "{0};;0,00", "{0};name;price"])
def test_a_heading_of_several_cells_is_filled_down(read, heading):
    bolts, ropes = ["1001;Bolt;2", "1002;Nut;3", "1003;Pin;1"], ["2001;Rope;4", "2002;Cord;5"]
    lines = ["sku;name;price", heading.format("Bolts"), *bolts, heading.format("Ropes"), *ropes]
    expected = [*(f"{line};Bolts" for line in bolts), *(f"{line};Ropes" for line in ropes)]
    assert rows(read(lines, headings="fill_down"))[1:] == split(expected)


@pytest.mark.parametrize("second", [";U/min;dB(A)", "Required;Optional;Optional", "varchar(20);int;decimal"])
def test_any_words_above_figures_and_beside_no_article_are_asked(read, second):
    lines = ["Typ;Drehzahl;Schall", second, "V1;1400;52", "V2;2800;61"]
    assert [question.option for question in asked(read, lines)] == ["units_row"]
    assert rows(read(lines, units_row="skip"))[1:] == split(lines[2:])


@pytest.mark.parametrize(
    "lines",
    [
        ["Hammer;Werkzeug", "Zange;Werkzeug", "Kabel;Elektro"],
        ["X-12/B;Hammer", "88AB;Zange", "K.7;Kabel", "4711-z;Dose"],
        ["BLT-A;Hex bolt", "BLT-B;Coach bolt", "NUT-A;Wing nut"],
        ["Hex bolt M6 zinc;Fischer", "Hex bolt M8 zinc;Würth", "Wing nut M6;Spax"],
        ["Bolt;10;100", "Nut;200;50", "Pin;50;25"],
    ],
)
def test_a_first_row_of_words_or_odd_codes_is_asked(read, lines):
    assert [question.option for question in asked(read, lines)] == ["has_header"]
    assert rows(read(lines, has_header=False))[1:] == split(lines)


def test_a_second_table_may_have_a_year_where_the_first_has_prices(read):
    lines = [*GOODS, "name;sku;unit;2027", "Saw;B1;PCE;9,00"]
    assert [question.option for question in asked(read, lines)] == ["second_table"]


def test_a_second_table_is_appended_by_its_names(read):
    lines = ["sku;pack;price", "A;10;2", "", "SKU;price;weight", "C;40;1", "sku;pack;price", "D;5;3"]
    expected = ["sku;pack;price;weight", "A;10;2;", "C;;40;1", "D;5;3;"]
    assert rows(read(lines, second_table="append")) == split(expected)


@pytest.mark.parametrize("top", [["Z1;Saw;PCE;9,00"], ["ref;name;unit;price", "Z1;Saw;PCE;9,00"]])
def test_rows_above_the_header_can_be_taken(read, top):
    result = read(["Price list", *top, *GOODS], [{"name": "sku"}, None], second_table="append")
    assert [record["name"] for record in records(result)] == ["Saw", "Bolt", "Nut", "Rope"]


HEADERLESS = [
    [BOLT, NUT, ROPE],
    ["Bolt;2,50", "Nut;3,50"],
    ["Bolt;10;25", "Nut;20;30", "Rope;5;8"],
    ["A1;Hook;PCE;on request", NUT, ROPE],
    ["1001;;;", "1002;Nut;PCE;3,50", "1003;Rope;MTR;4,00"],
    ["4006381333931", "4006381333948"],
    ["1001;Nut;0,10"],
    ["1001;Price label;Pack;5,20", "1002;Nut;PCE;3,10"],
    ["Bolt;2000", "Nut;3000"],
]


@pytest.mark.parametrize("lines", HEADERLESS, ids=lambda lines: lines[0])
def test_a_first_row_that_looks_like_data(read, lines):
    assert [question.option for question in asked(read, lines)] == ["has_header"]
    header, *body = rows(read(lines, has_header=False))
    assert (header[0], body) == ("Column A", split(lines))
    assert not asked(read, lines, has_header=True)


@pytest.mark.parametrize("lines", [GOODS, ORDINARY["foreign names"], ORDINARY["years"], ["name;colour", "Bolt;red"]])
def test_a_format_without_header_does_not_fit_a_file_with_one(read, lines):
    result = read(lines, [{"name": "sku", "value_from": "Column A"}], has_header=False)
    assert (result.report.format, rows(result)) == (None, split(lines))


def test_a_format_without_header_takes_columns_by_letter(read):
    result = read(["Price list 2027", BOLT, NUT], [{"name": "price", "value_from": "Column D"}], has_header=False)
    assert rows(result) == [["price"], ["2,50"], ["3,50"]]


def test_a_format_without_header_that_takes_all_columns_leaves_other_files_alone(read):
    result = read(GOODS, has_header=False)
    assert (result.report.format, rows(result)) == (None, split(GOODS))


def test_skip_rows_says_where_the_header_is():
    assert rows(convert("1;2\n3;4\n", {"skip_rows": 0})) == [["1", "2"], ["3", "4"]]


def test_a_block_of_remarks_is_no_header(read):
    assert rows(read(["Supplier;Volta;", "Contact;Sales;Berlin", "", *GOODS])) == split(GOODS)


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\n{BOLT}\n{NUT}\nA9;PCE;3,50\n{ROPE}\n",
        f"{HEADER}\n{BOLT}\n{NUT}\nA9;Hook\nlarge;PCE;3,50\n{ROPE}\n",
    ],
)
def test_a_line_that_lacks_a_cell_is_asked(text):
    result = convert(text)
    assert (rows(result), [question.option for question in result.report.questions]) == (
        split(GOODS),
        ["incomplete_rows"],
    )
    assert not convert(text, {"incomplete_rows": "keep"}).report.questions


@pytest.mark.parametrize(
    ("last", "is_asked"), [("12,5", True), ("1", True), ("12,50", False), ("12,5\n", False), ("", False)]
)
def test_a_file_that_ends_within_its_last_value(last, is_asked):
    result = convert("sku;price\n" + "".join(f"A{n};{n * 7},25\n" for n in range(6)) + f"B1;{last}")
    assert (bool(result.report.questions), len(result.table)) == (is_asked, 7 - is_asked)


def test_one_column_or_a_title():
    text = "Colours\nred;blue\ngreen;grey\n"
    (question,) = asked(convert, text)
    one, titled = (rows(convert(text, {question.option: answer.value})) for answer in question.answers)
    assert (one, titled) == ([["Colours"], ["red;blue"], ["green;grey"]], [["red", "blue"], ["green", "grey"]])
