"""The wizard's proposals on made-up supplier files, and the formats that come of them."""

import json
import random
from io import BytesIO
from zipfile import ZipFile

import pytest
import xlsxwriter

from tests.engine.helpers import convert, notices, records, refusal, rows, workbook
from transformations import InputFile, Limits, Refusal
from transformations.options.parsing import parse
from transformations.suggest.formats import sample, workbook_sample
from transformations.suggest.formats.choices import Choices
from transformations.suggest.formats.look import look_at

HEADER = ["Art.Nr.", "Bezeichnung", "Einheit", "Preis"]


def goods(start=0, count=6):
    return [[f"W-{n:03}", f"Winkel {n} mm verzinkt", "Stk", n + 0.25] for n in range(start, start + count)]


def text(lines, separator=";"):
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


def repeated(template, count=4):
    return "".join(template.replace("#", str(n)) for n in range(count))


@pytest.fixture
def stored(tmp_path):
    def store(content):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return InputFile(tmp_path / "file")

    return store


@pytest.fixture
def look(stored):
    def look(content, **choices):
        found = look_at(stored(content), parse(Choices, choices), Limits())
        if found.params:
            # The saved format gives what the preview showed, and the page's answer changes nothing when sent back.
            header, *body = rows(convert(content, found.params, must_fit=True))
            assert (header, body[:10]) == (found.preview["columns"], found.preview["rows"])
            again = parse(Choices, json.loads(json.dumps(found.as_json()))["choices"])
            assert look_at(stored(content), again, Limits()).params == found.params
        return found

    return look


def uses(found):
    return {sheet.name: sheet.use for sheet in found.choices.sheets}


@pytest.mark.parametrize("save", [text, lambda lines: workbook(Liste=lines)], ids=["csv", "xlsx"])
@pytest.mark.parametrize(
    "above",
    [
        [],
        [["Preisliste 2027"], []],
        [["Lieferant:", "Eckstein"], ["Gültig ab:", "01.01.2027"], []],
        [["Lieferant:", "Eckstein"], ["Währung:", "EUR"]],
        [["Lieferant", "Eckstein", "Stand", "01.01.2027"], []],
    ],
)
def test_finds_the_header_below_whatever_stands_above_it(look, save, above):
    found = look(save([*above, HEADER, *goods()]))
    assert found.choices.sheets[0].header_row == len(above) + 1
    assert (found.preview["columns"], found.choices.key) == (HEADER, ["Art.Nr."])


def test_a_header_with_gaps_stays_the_header_above_rows_of_text(look):
    found = look(
        text([["Code", "", "Farbe"], ["a", "x", "rot"], ["b", "y", "blau"], [], ["c", "z", "grün"], ["d", "w", "grau"]])
    )
    assert found.preview["columns"] == ["Code", "Column B", "Farbe"]


def test_a_header_of_figures_is_doubted_unless_they_are_years(look):
    assert [each["option"] for each in look(text(goods())).questions] == ["has_header"]
    assert not look("Region;2025;2026\nNorth;1;2\n").questions


def test_merged_group_names_make_a_stacked_header(look):
    lines = [
        ["Code", "Price", None, "Size", None],
        [None, "net", "gross", "width", "height"],
        ["A1", 1, 2, 3, 4],
        ["A2", 5, 6, 7, 8],
    ]
    found = look(workbook(lambda book: [book["S"].merge_cells(cells) for cells in ("B1:C1", "D1:E1")], S=lines))
    assert found.preview["columns"] == ["Code", "Price net", "Price gross", "Size width", "Size height"]


def test_names_that_run_down_the_first_column(look):
    found = look(workbook(S=[["Datenblatt"], *zip(HEADER, *goods(count=3), strict=True)]))
    assert (found.preview["columns"], len(found.preview["rows"])) == (HEADER, 3)


def test_tells_each_sheets_purpose(look):
    features = [
        [code, name, f"{name} {code}", unit]
        for code, *_ in goods()
        for name, unit in (("Breite", "mm"), ("Last", "kg"), ("Farbe", ""))
    ]
    content = workbook(
        lambda book: setattr(book["Intern"], "sheet_state", "hidden"),
        Hinweise=[["Bitte beachten"], ["Preise ohne Steuer"]],
        Merkmale=[["Art.Nr.", "Merkmal", "Wert", "Maßeinheit"], *features * 3],
        Winkel=[HEADER, *goods()],
        Haken=[HEADER, *goods(20)],
        Vorjahr=[HEADER, *goods()],
        Lager=[["Teil", "Bestand"], *([code, 5] for code, *_ in goods()[::-1])],
        Bilder=[["Art.Nr.", "Datei"], *([code, f"{n}.jpg"] for code, *_ in goods() for n in (1, 2))],
        Intern=[HEADER, *goods(50, 40)],
    )
    found = look(content)
    assert uses(found) == {
        **dict.fromkeys(["Hinweise", "Vorjahr", "Bilder", "Intern"], "skip"),
        "Merkmale": "join",
        "Winkel": "main",
        "Haken": "append",
        "Lager": "join",
    }
    first, *others = records(convert(content, found.params))
    assert (first["Breite"], first["Bestand"], len(others)) == ("Breite W-000", "5", 11)
    assert found.choices.sheets[1].left_out == ["Maßeinheit"]


def test_a_lookup_sheet_is_joined_and_small_numbers_link_nothing(look):
    items = [["SKU", "Name", "Group", "Pack"], *([f"S{n}", f"Item {n}", f"G{n % 3}", n % 3 + 1] for n in range(9))]
    groups = [["Code", "Title"], *([f"G{n}", f"Group {n}"] for n in range(3))]
    found = look(
        workbook(Groups=groups, Items=items, Steps=[["Step", "Text"], [1, "Fill in"], [2, "Check"], [3, "Send"]])
    )
    assert uses(found) == {"Groups": "join", "Items": "main", "Steps": "skip"}
    assert found.params["sheets"][1]["join"] == {"left_on": ["Group"], "right_on": ["Code"], "how": "left"}


@pytest.mark.parametrize(
    ("lines", "columns"),
    [
        (
            ["sku;Attribute 1;Value 1;Attribute 2;Value 2", "a;Colour;red;Size;XL", "b;Size;S;;"],
            ["sku", "Colour", "Size"],
        ),
        (["ref;quoi;combien", "a;poids;1", "a;long;2", "b;poids;3", "b;long;4"], ["ref", "poids", "long"]),
        (["a;Name1;Value1;Name2;Value2", "x;Size;S;;", "x;;M;;"], ["a", "Name1", "Value1", "Name2", "Value2"]),
        (["sku;name;value", "a;Nut;1", "b;Bolt;2", "c;Pin;3"], ["sku", "name", "value"]),
        (["sku;from;price", "a;1;9", "a;10;8", "b;1;7", "b;10;6"], ["sku", "from", "price"]),
    ],
)
def test_name_and_value_pairs(look, lines, columns):
    assert look("\n".join(lines)).preview["columns"] == columns


def test_no_key_is_proposed_where_codes_repeat_or_only_prices_differ(look):
    assert look("sku;price\na1;1.10\na1;1.20\nb1;1.30\n").choices.key == []
    assert look("price;name\n1.10;Nut\n1.20;Bolt\n1.30;Pin\n").choices.key == []


def test_choices_leave_out_rename_and_fill_down_in_the_files_order(look):
    sheet = {"name": "", "left_out": ["b"], "renamed": {"c": "code"}, "fill_down": ["a"]}
    found = look("a;b;c;d\nx;1;k1;2\n;3;k2;4\n", sheets=[sheet], key=["code", "b", "gone"])
    assert found.preview["rows"] == [["x", "k1", "2"], ["x", "k2", "4"]]
    assert (found.preview["columns"], found.params["unique_columns"]) == (["a", "code", "d"], ["code"])


@pytest.mark.parametrize(
    ("choice", "problem"),
    [
        ({"left_out": ["a", "b"]}, "Tick at least one column"),
        ({"renamed": {"a": "b"}}, 'Two columns would be called "b"'),
    ],
)
def test_choices_that_cannot_work_are_explained_beside_the_grid(look, choice, problem):
    found = look("a;b\n1;2\n", sheets=[{"name": "", **choice}])
    assert problem in found.problem
    assert found.sheets
    assert found.params is None


def test_an_unreadable_file_is_refused_and_another_alphabet_can_be_chosen(look):
    with pytest.raises(Refusal, match="malformed at line 1"):
        look("<a><b></a>")
    content = "kód;název\n1;Šťětec\n".encode("cp1250")
    assert "encoding" in look(content).problem
    assert look(content, encoding="cp1250").preview["rows"] == [["1", "Šťětec"]]


def test_the_format_reads_the_next_delivery_and_no_other_suppliers(look):
    found = look(workbook(**{"Preise März 2027": [["Eckstein"], [*HEADER, "Aktion 2027"], *goods()]}))
    later = [["Eckstein"], ["Neu: Farben"], [], [*HEADER, "Aktion 2028", "Farbe"], *goods(9)]
    result = convert(workbook(Info=[["Hallo"]], **{"Preise April 2028": later}), found.params, must_fit=True)
    assert rows(result)[0] == [*HEADER, "Aktion", "Farbe"]
    assert "Preise April 2028" in notices(result)["sheet_renamed"].message
    assert "each have its columns" in refusal(workbook(Mai=later, Juni=later), found.params, must_fit=True)
    other = workbook(**{"Preise März 2027": [["Art.Nr.", "Bezeichnung", "VE", "Preis"], *goods()]})
    assert 'lacks column "Einheit"' in refusal(other, found.params, must_fit=True)


THREE = "<sku>S#</sku><name>Item #</name><price>#.5</price>"


@pytest.mark.parametrize(
    ("document", "record", "count"),
    [
        (
            f"<r><head><from>x</from><to>y</to></head><list>{repeated(f'<fahrzeug>{THREE}</fahrzeug>')}</list></r>",
            "fahrzeug",
            4,
        ),
        (f"<r>{repeated('<cat><id>#</id><t>c</t><p>0</p></cat>', 300)}<Artikel>{THREE}</Artikel></r>", "Artikel", 1),
        ("<r>" + repeated('<z a="#" b="x"/>') + "</r>", "z", 4),
        (
            "<r>"
            + repeated("<group><title>G#</title>" + repeated(f"<product>{THREE}</product>", 2) + "</group>")
            + "</r>",
            "product",
            8,
        ),
        (
            "<r>"
            + repeated(f"<wein>{THREE}<pics>" + "<item><url>u</url><alt>a</alt></item>" * 9 + "</pics></wein>")
            + "</r>",
            "wein",
            4,
        ),
        (f"<r><c><product>{THREE}</product><c><c><product>{THREE}</product></c></c></c></r>", "product", 2),
        (f"<Envelope><Body><Reply><Pumpe>{THREE}</Pumpe></Reply></Body></Envelope>", "Pumpe", 1),
        (f"<product>{THREE}<related><product><sku>x</sku></product></related></product>", "product", 1),
        (f"<codes>{repeated('<code>#</code>')}</codes>", "code", 4),
        (
            "<r>"
            + repeated(f"<product>{THREE}" + "<spec><name>n</name><value>v</value></spec>" * 30 + "</product>")
            + "</r>",
            "product",
            4,
        ),
    ],
)
def test_finds_the_record_element(look, document, record, count):
    found = look(document)
    assert found.choices.xml.record.rpartition("/")[2] == record
    assert found.preview["counts"]["read"] == count


SHOP = (
    '<shop date="2027-01-05"><currency>EUR</currency>'
    + repeated(
        '<group name="G#"><offer id="#"><title>T#</title><price vat="19">#</price>'
        '<param name="Colour">red</param><param name="Size">#</param></offer></group>'
    )
    + "</shop>"
)


def test_xml_columns_take_in_pairs_and_the_parents_values(look):
    found = look(SHOP)
    assert found.preview["columns"] == ["@id", "title", "price", "price/@vat", "group/@name", "Colour", "Size"]
    assert found.choices.key == ["@id"]
    chosen = look(SHOP, xml={"left_out": ["price", "/shop/@date"], "pairs": [], "renamed": {"/shop/currency": "unit"}})
    assert records(convert(SHOP, chosen.params))[1] == {
        "@id": "1",
        "title": "T1",
        "price/@vat": "19",
        "param": "red|1",
        "param/@name": "Colour|Size",
        "group/@name": "G1",
        "unit": "EUR",
    }


def test_an_xml_format_leaves_another_suppliers_file_with_the_same_tags(look):
    params = look(f"<products>{repeated(f'<product>{THREE}</product>')}</products>").params
    later = f"<products><product>{THREE}<ean>1</ean></product></products>"
    assert rows(convert(later, params))[0] == ["sku", "name", "price", "ean"]
    assert 'no record has "sku"' in refusal(
        "<products><product><ref>1</ref><name>x</name></product></products>", params
    )


def test_a_standard_files_format_is_tied_to_its_sender(look):
    def catalogue(supplier):
        header = f"<HEADER><SUPPLIER><SUPPLIER_NAME>{supplier}</SUPPLIER_NAME></SUPPLIER></HEADER>"
        details = "<ARTICLE_DETAILS><DESCRIPTION_SHORT>Nut</DESCRIPTION_SHORT><EAN>1</EAN></ARTICLE_DETAILS>"
        article = f"<ARTICLE><SUPPLIER_AID>7</SUPPLIER_AID>{details}</ARTICLE>"
        return f"<BMECAT>{header}<T_NEW_CATALOG>{article}</T_NEW_CATALOG></BMECAT>"

    for xml, reason in (({}, "not from"), ({"ready_made": ""}, "no record has")):
        assert reason in refusal(catalogue("Eckstein"), look(catalogue("L'Écrou"), xml=xml).params, must_fit=True)
        general = look(catalogue("L'Écrou"), xml={**xml, "only_this_sender": False})
        assert convert(catalogue("Eckstein"), general.params).report.rows.output == 1


def test_the_sender_may_be_an_attribute(look):
    document = f'<feed><vendor name="Eckstein"/>{repeated(f"<item>{THREE}</item>")}</feed>'
    assert "no record has" in refusal(document.replace("Eckstein", "Volta"), look(document).params)


def test_a_sheet_that_cannot_be_read_does_not_stop_the_others(look):
    found = look(workbook(lambda book: book["Notes"].cell(1_048_576, 16_000, "x"), Notes=[["a"]], S=[HEADER, *goods()]))
    assert "Notes" in found.unreadable[0]
    assert found.preview["columns"] == HEADER


def test_a_ready_made_format_is_proposed_only_where_it_finds_values(look):
    feed = '<rss xmlns:g="http://base.google.com/ns/1.0"><channel><item>{}</item></channel></rss>'
    merchant = feed.format("<g:id>1</g:id><title>Nut</title><g:price>2 EUR</g:price>")
    assert look(merchant).choices.xml.ready_made == "google-merchant-rss"
    assert look(merchant, xml={"ready_made": ""}).preview["columns"] == ["id", "title", "price"]
    assert look(feed.format("<nr>1</nr><bez>Mutter</bez>")).ready_made is None


CELLS = [
    "",
    "",
    " ",
    "sku",
    "SKU",
    "Name 1",
    "Value 1",
    "Name 2",
    "Value 2",
    "Feature",
    "Value",
    "A1",
    "B2",
    "7",
    "{n}",
    "2027",
]


def random_element(rng, depth):
    tag = rng.choice(["item", "a", "b", "name", "value", "param", "sender", "id"])
    attribute = rng.choice(["", "", ' name="n"', ' id="1"', ' id=""'])
    inner = "".join(random_element(rng, depth - 1) for _ in range(rng.randrange(4))) if depth else ""
    return f"<{tag}{attribute}>{rng.choice(['', '', 'x']) if inner else rng.choice(CELLS)}{inner}</{tag}>"


@pytest.mark.parametrize("seed", range(30))
def test_any_table_gives_a_working_format_or_a_reason(look, seed):
    rng = random.Random(seed)

    def grid():
        width = rng.randint(1, 6)
        return [["x"] * width, *([rng.choice(CELLS) for _ in range(width)] for _ in range(rng.randrange(8)))][::-1]

    content = workbook(A=grid(), B=grid(), C=grid()) if seed % 2 else text(grid())
    found = look(content)
    assert found.params, found.problem
    changes = [
        {"use": rng.choice(["main", "join", "append", "skip"]), "header_row": rng.choice(sheet["rows"])["number"]}
        | {"header_rows": rng.randint(1, 2), "transpose": rng.random() < 0.2, "left_out": rng.sample(CELLS, 2)}
        | {"name": sheet["name"], "renamed": {rng.choice(CELLS): "new"}, "fill_down": rng.sample(CELLS, 2)}
        for sheet in found.sheets
    ]
    changed = look(content, sheets=changes)
    assert changed.params or changed.problem


@pytest.mark.parametrize("seed", range(30))
def test_any_element_of_any_document_can_be_the_record(look, seed):
    rng = random.Random(seed)
    document = f'<?xml version="1.0"?>{random_element(rng, 4)}'
    found = look(document)
    assert found.params, found.problem
    node = rng.choice([node for node in found.tree["nodes"] if node.get("may_be_record")] or found.tree["nodes"][:1])
    changed = look(document, xml={"record": "/".join(node["path"]), "left_out": []})
    assert changed.preview["counts"]["read"] >= node["count"]


@pytest.fixture
def sampled(stored, tmp_path, monkeypatch):
    for module, size in ((sample, "TEXT_BYTES"), (sample, "ELEMENT_BYTES"), (workbook_sample, "SHEET_BYTES")):
        monkeypatch.setattr(module, size, 10_000)

    def cut(content):
        assert sample.write_sample(stored(content), tmp_path / "sample", Limits(), lambda *_: None)
        found = look_at(InputFile(tmp_path / "sample"), Choices(), Limits(), is_cut=True)
        whole, counts = convert(content, found.params, must_fit=True), found.preview["counts"]
        assert 0 < counts["read"] == counts["output"] < whole.report.rows.output
        assert rows(convert((tmp_path / "sample").read_bytes(), found.params)) == rows(whole)[: counts["read"] + 1]
        return found

    return cut


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_text_sample_ends_between_records(sampled, encoding):
    cell = '"' + "größer\n" * 40 + '"'
    sampled(text([["sku", "text"], *([f"A{n}", cell] for n in range(200))]).encode(encoding))


def test_a_workbooks_sample_keeps_its_merged_cells(sampled):
    found = sampled(workbook(lambda book: book["S"].merge_cells("C2:C3"), S=[HEADER, *goods(count=400)]))
    assert found.preview["rows"][1][2] == "Stk"


@pytest.mark.parametrize("rows_apart", [1, 7, 300])
def test_a_workbooks_sample_keeps_the_shared_strings_that_it_needs(sampled, tmp_path, rows_apart):
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        (sheet := book.add_worksheet()).write_row(0, 0, ["sku", "text"])
        for row in sorted(range(1, 1500), key=lambda row: row % rows_apart):  # which is the order of the strings
            sheet.write_row(row, 0, [f"A{row}", f"Hammer <{row}>"])
    sampled(content.getvalue())
    with ZipFile(tmp_path / "sample") as cut, ZipFile(content) as whole:
        assert len(cut.read("xl/sharedStrings.xml")) < len(whole.read("xl/sharedStrings.xml"))


def test_an_xml_sample_reaches_products_behind_a_long_list(sampled):
    categories = repeated("<category><id>#</id><title>Category #</title></category>", 9000)
    found = sampled(f"<shop><tree>{categories}</tree><all>{repeated(f'<product>{THREE}</product>', 9000)}</all></shop>")
    assert found.choices.xml.record == "shop/all/product"
