"""From suggestions to values: types, further suppliers, and what the earlier ones' files give afterwards."""

import pytest

from tests.engine.helpers import convert, notices, records, refusal, rejected, rows, workbook
from transformations import ConfigError, Plan
from transformations.suggest.accept import Choice, accept
from transformations.suggest.for_project import suggest_for_project
from transformations.suggest.for_supplier import _column
from transformations.suggest.mappings import Suggester
from transformations.suggest.supplier_steps import Filling

GERMAN = "Art.-Nr.;EAN;Preis;Menge;Gültig ab\n007;4006381333931;1.234,50;2,5;31.01.2027\n008;;4,95;1.000;01.02.2027\n"
FRENCH = "Réf. fournisseur;Gencod;Prix;Qté;Valable du\n0100;5901234123457;1 020,10 €;3;13/02/2027\n"
ENGLISH = 'Item #,UPC,Unit price,Qty,Valid from\n1.10,036000291452,"$1,299.00",12,02/13/2027\n'
FIRST_ROWS = {
    GERMAN: ["007", "4006381333931", "1234.5", "2.5", "2027-01-31"],
    FRENCH: ["0100", "5901234123457", "1020.1", "3", "2027-02-13"],
    ENGLISH: ["1.10", "036000291452", "1299", "12", "2027-02-13"],
}


class Project:
    def __init__(self, *steps, formats=()):
        self.steps, self.formats, self.files = list(steps), list(formats), []

    def run(self, content):
        result = convert(content, steps=self.steps, formats=self.formats)
        self.files.append(self._layout(content))
        return result

    def _layout(self, content):
        read = convert(content, formats=self.formats)
        return {"format": read.report.format, "columns": list(read.table.columns)}

    def suggest(self, content):
        read = convert(content, formats=self.formats)
        plan = Plan.parse({"steps": self.steps, "formats": self.formats})
        return suggest_for_project(read.table, plan, [], self._layout(content), self.files)

    def confirm(self, content, **changes):
        """Takes each line as proposed, but for the `changes`, and runs the file."""
        found = self.suggest(content)
        proposed = {line["target"]: {"source": line["source"], "type": line["type"]} for line in found["targets"]}
        chosen = {name: proposed.get(name, {}) | changes.get(name, {}) for name in proposed | changes}
        self.steps = accept(self.steps, found, [Choice(name=name, **line) for name, line in chosen.items()]).steps
        return self.run(content)

    def refuses(self, content):
        return refusal(content, steps=self.steps, formats=self.formats)


def lines(found):
    return {line["target"]: line for line in found["targets"]}


@pytest.mark.parametrize("order", [(GERMAN, FRENCH, ENGLISH), (ENGLISH, GERMAN, FRENCH)])
def test_three_suppliers_give_one_spelling(order):
    project = Project()
    for content in order:
        project.confirm(content)
    for content in order:
        assert rows(project.run(content))[:2] == [
            ["sku", "ean", "price", "quantity", "valid_from"],
            FIRST_ROWS[content],
        ]
    assert {option for field in project.steps[1]["fields"] for option in field} == {"name", "type"}


def test_untyped_fields_get_their_types_where_the_project_normalizes_them():
    project = Project(
        {"type": "mapping", "fields": [{"name": "sku"}, {"name": "price"}]},
        {"type": "normalization", "fields": [{"name": "price", "requirement_level": "required"}]},
    )
    assert rows(project.confirm(GERMAN))[1:] == [["007", "1234.5"], ["008", "4.95"]]
    assert project.steps[1:] == [
        {"type": "normalization", "fields": [{"name": "price", "requirement_level": "required", "type": "number"}]}
    ]


def test_later_steps_of_every_kind_get_their_columns_typed():
    project = Project(
        {"type": "compute", "fields": [{"name": "total", "expression": "price * quantity"}]},
        {"type": "filter", "keep": "total > 4000"},
        {"type": "deduplicate", "columns": ["sku"]},
    )
    content = "Art.-Nr.;Preis;Menge\n007;1.234,50;4\n008;4,95;2\n"
    assert rows(project.confirm(content)) == [["price", "quantity", "sku", "total"], ["1234.5", "4", "007", "4938"]]


def test_a_column_that_is_computed_into_another_unit_is_left_to_a_person():
    project = Project(
        {"type": "mapping", "fields": [{"name": "weight", "from": "Weight kg"}]},
        {"type": "compute", "fields": [{"name": "grams", "expression": "weight * 1000"}]},
    )
    line = lines(project.suggest("sku;Gewicht (g)\nA;5\n"))["weight"]
    assert (line["source"], line["candidates"]) == (None, ["Gewicht (g)"])


def test_codes_stay_text():
    found = Project().suggest("Feld;Pos;Preisgruppe;Stand;Zuschlag\n100.1180;1.10;010;20270102;1,50\n")
    assert [column["type"] for column in found["columns"]] == [None, None, None, None, "number"]


@pytest.mark.parametrize(("odd", "kind"), [(1, "number"), (3, None)])
def test_a_type_says_how_many_rows_it_rejects(odd, kind):
    content = "sku;price\n" + "".join(f"A{n};{'auf Anfrage' if n < odd else '1,50'}\n" for n in range(4))
    line = lines(Project().suggest(content))["price"]
    assert (line["type"], line["caution"].params) == (kind, {"count": odd, "rows": 4, "value": "auf Anfrage"})
    assert len(rejected(Project().confirm(content))) == (odd if kind else 0)


def test_a_workbooks_gtins_get_their_zeros_back_and_other_suppliers_keep_theirs():
    book = workbook(A=[["Artikelnummer", "EAN"], ["A", 36000291452], ["B", 96385074], ["C", 4006381333931]])
    expected = ["0036000291452", "96385074", "4006381333931"]
    assert [row["ean"] for row in records(Project().confirm(book))] == expected
    project = Project()
    project.confirm("sku,ean\nU,036000291452\n")
    assert [row["ean"] for row in records(project.confirm(book))] == expected
    assert rows(project.run("sku,ean\nU,036000291452\n"))[1] == ["U", "036000291452"]


@pytest.mark.parametrize(
    "formats", [[], [{"name": "any", "file_type": "csv", "params": {"columns": [None]}}]], ids=["plain", "one format"]
)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("sku;Preis\nA;1,5\n", "sku;Preis;Netto\nB;9;7\n"),
        ("sku;Preis;Netto\nA;1,5;1\n", "Art.-Nr.;Preis;Netto\nB;9;7\n"),
        ("sku;Preis;Netto\nA;1,5;1\n", "sku;Preis;Netto;Regal\nB;9;7;R\n"),
        ("sku;Preis;Netto;Regal\nA;1,5;1;R\n", "sku;Preis;Netto\nB;9;7\n"),
    ],
)
def test_another_column_holds_only_for_the_new_supplier(first, second, formats):
    project = Project(formats=formats)
    before = rows(project.confirm(first))
    assert rows(project.confirm(second, price={"source": "Netto"}))[1] == ["B", "7"]
    assert rows(project.run(first)) == before == [["sku", "price"], ["A", "1.5"]]
    assert '"Preis"' in project.refuses(first.replace("Preis", "Anderes"))


def test_a_suppliers_own_format_is_enough_to_know_its_files():
    columns = [{"name": "Lager"}, None]
    project = Project(formats=[{"name": "B", "file_type": "csv", "params": {"columns": columns}}])
    project.confirm("sku;Preis;Netto\nA;1,5;1\n")
    project.confirm("sku;Preis;Netto;Lager\nB;9;7;1\n", price={"source": "Netto"})
    assert project.steps[0]["fields"][1]["exceptions"] == [{"format": "B", "from": "Netto"}]
    assert '"Netto"' in project.refuses("sku;Preis;Lager\nB;9;1\n")


@pytest.mark.parametrize(
    "second", ["Art.-Nr.;Preis\nB;9\n", "sku;Preis\nB;9\n", "sku;Preis;EAN;Lager\nB;9;96385074;1\n"]
)
def test_none_does_not_loosen_the_earlier_suppliers(second):
    project, first = Project(), "sku;Preis;EAN;Regal\nA;1;4006381333931;R\n"
    before = rows(project.confirm(first))
    assert rows(project.confirm(second, ean={"source": None, "leave_empty": True}))[1] == ["B", "9", ""]
    assert rows(project.run(first)) == before
    assert '"EAN"' in project.refuses("sku;Preis;Regal\nA;1;R\n")


def test_a_new_format_that_also_reads_an_earlier_suppliers_file_does_not_change_it():
    project, first = Project(), "sku;Preis;Netto;Regal\nA;1,5;1;R\n"
    project.confirm(first)
    project.formats = [{"name": "B", "file_type": "csv", "params": {"columns": [{"name": "Netto"}, None]}}]
    assert rows(project.confirm("sku;Preis;Netto\nB;9;7\n", price={"source": "Netto"}))[1] == ["B", "7"]
    assert rows(project.run(first))[1] == ["A", "1.5"]


def test_a_column_that_is_new_to_a_mapping_is_not_asked_of_earlier_suppliers():
    project = Project()
    project.confirm("sku;Preis\nA;1\n")
    assert rows(project.confirm("sku;Preis;PASS\nB;2;x\n", passed={"source": "PASS"}))[1] == ["B", "2", "x"]
    assert rows(project.run("sku;Preis\nA;1\n"))[1] == ["A", "1", ""]


def test_a_missing_element_gives_empty_cells_but_a_missing_price_refuses():
    params = {"sources": [{"root_paths": [["item"]], "columns": [None]}]}
    project = Project(formats=[{"name": "xml", "file_type": "xml", "params": params}])
    project.confirm('<all><item id="01"><price>1.5</price><colour>red</colour></item></all>')
    result = project.run('<all><item id="01"><price>2.5</price></item></all>')
    assert records(result) == [{"sku": "01", "price": "2.5", "colour": ""}]
    assert result.table.columns["colour"].is_absent
    assert '"price"' in project.refuses('<all><item id="01"><colour>red</colour></item></all>')


def test_a_missing_feature_gives_empty_cells():
    params = {"columns": [{"name": "sku"}, {"name_from": "Merkmal", "value_from": "Wert"}]}
    project = Project(formats=[{"name": "pivot", "file_type": "csv", "params": params}])
    project.confirm("sku;Merkmal;Wert\nA;Farbe;rot\n")
    assert records(project.run("sku;Merkmal;Wert\nA;Form;rund\n")) == [{"sku": "A", "colour": ""}]


@pytest.mark.parametrize(
    ("choices", "code"),
    [
        ([], "nothing_chosen"),
        ([Choice(name=" ", source="EAN")], "choice_without_name"),
        ([Choice(name="a", source="Gone")], "choice_without_column"),
        ([Choice(name="a", source="EAN"), Choice(name="A", source="Preis")], "choice_repeated"),
    ],
)
def test_choices_are_checked(choices, code):
    with pytest.raises(ConfigError) as caught:
        accept([], Project().suggest(GERMAN), choices)
    assert [problem.message.code for problem in caught.value.problems] == [code]


@pytest.mark.parametrize(
    ("content", "expected", "is_told"),
    [
        ("a,b\n,1\n,2\n", ["1", "2"], False),
        ("a,b\n1,\n,2\n3,3\n", ["1", "2", "3"], False),
        ("a,b\n1,9\n,2\n", ["1", ""], True),
    ],
)
def test_aliases_fill_gaps_unless_they_hold_something_else(content, expected, is_told):
    result = convert(content, steps=[{"type": "mapping", "fields": [{"name": "a", "aliases": ["b"]}]}])
    assert ([row["a"] for row in records(result)], "alias_differs" in notices(result)) == (expected, is_told)


def test_a_mapping_rejects_the_numbers_that_it_cannot_multiply():
    field = {"name": "price", "transformations": [{"name": "multiply", "factor": 2}]}
    result = convert("sku;price\nA;1.299\nB;5\n", steps=[{"type": "mapping", "fields": [field]}])
    assert (rows(result)[1:], list(rejected(result))) == ([["10"]], [2])


def test_an_empty_column_of_the_same_meaning_serves_the_files_that_fill_it():
    project = Project()
    project.confirm("sku,ean,gtin\nA,,4006381333931\n")
    assert rows(project.run("sku,ean,gtin\nB,96385074,\n"))[1] == ["B", "96385074"]


@pytest.mark.parametrize("first", ["Preis", "Preis Mai 2027", "Preis April 2027;Preis Mai 2027"])
def test_last_months_price_is_not_taken_beside_this_months(first):
    def price_list(header):
        return f"Art.-Nr.;{header}\nS1;" + ";".join(f"{len(name)},5" for name in header.split(";")) + "\n"

    project = Project()
    may, june = price_list("Preis April 2027;Preis Mai 2027"), price_list("Preis Mai 2027;Preis Juni 2027")
    project.confirm(price_list(first), price={"source": first.split(";")[-1], "type": "number"})
    assert rows(project.confirm(may, price={"source": "Preis Mai 2027"}))[1] == ["S1", "14.5"]
    assert '"Preis Juni 2027", which may be newer' in str(project.refuses(june))
    assert lines(project.suggest(june))["price"]["candidates"] == ["Preis Mai 2027", "Preis Juni 2027"]
    assert rows(project.confirm(june, price={"source": "Preis Juni 2027"}))[1] == ["S1", "15.5"]
    assert "Preis Juli 2027" in str(project.refuses(price_list("Preis Juni 2027;Preis Juli 2027")))


def test_a_suppliers_own_steps_do_not_take_last_months_price_either():
    may, june = "sku;Price April;Price May\nA;1;2\n", "sku;Price May;Price June\nA;2;3\n"
    table = convert(may).table
    column = _column(table, Suggester(table).sources[2])
    source = Filling({"name": "price", "is_required": True, "type": "number"}, column).source
    steps = [{"type": "mapping", "fields": [{"name": "price", **source}]}]
    assert rows(convert(may, steps=steps))[1] == ["2"]
    assert '"Price June", which may be newer' in str(refusal(june, steps=steps))
