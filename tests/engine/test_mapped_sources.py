"""Columns that next month's file may lack, and those that it may not."""

import pytest

from tests.engine.helpers import convert, records, refusal, rows
from tests.engine.test_accepted_mappings import Project, lines
from transformations import InputFile, Plan, Refusal, run

XML = {"name": "xml", "file_type": "xml", "params": {"sources": [{"root_paths": [["item"]], "columns": [None]}]}}
FIELDS = [{"name": "nr", "from": "@id"}, {"name": "cost", "from": "Sonderpreis"}, {"name": "shade", "from": "colour"}]
BY_HAND = {"formats": [XML], "steps": [{"type": "mapping", "fields": FIELDS}]}
WITHOUT_COLOUR = '<all><item id="1"><Sonderpreis>2</Sonderpreis></item></all>'


def test_a_hand_made_mapping_bears_an_element_that_no_item_has():
    result = convert(WITHOUT_COLOUR, **BY_HAND)
    assert records(result) == [{"nr": "1", "cost": "2", "shade": ""}]
    assert result.table.columns["shade"].is_absent


def test_a_vanished_key_or_price_still_refuses():
    assert '"@id"' in refusal(WITHOUT_COLOUR.replace(' id="1"', ""), **BY_HAND)
    assert '"Sonderpreis"' in refusal('<all><item id="1"><colour>red</colour></item></all>', **BY_HAND)


def test_a_later_mapping_misses_what_an_earlier_one_left_out():
    steps = [{"type": "mapping", "fields": [{"name": "@id"}, {"name": "Sonderpreis"}]}, *BY_HAND["steps"]]
    assert '"colour"' in refusal(WITHOUT_COLOUR, formats=[XML], steps=steps)


@pytest.mark.parametrize("fields", [[], [{"name": "sku"}, {"name": "price", "from": "Preis"}, {"name": "colour"}]])
def test_a_price_that_the_format_lists_as_optional_does_not_come_out_empty(fields):
    columns = [{"path": [name], "name": name, "required": False} for name in ("sku", "price", "colour")]
    steps = [{"type": "mapping", "fields": fields}] if fields else []
    project = Project(*steps, formats=[XML | {"params": {"sources": [{"root_paths": [["item"]], "columns": columns}]}}])
    project.confirm("<all><item><sku>A</sku><price>1.5</price><colour>red</colour></item></all>")
    assert rows(project.run("<all><item><sku>A</sku><price>2.5</price></item></all>"))[1] == ["A", "2.5", ""]
    assert "no item of this file has it" in project.refuses("<all><item><sku>A</sku></item></all>")


def test_a_file_that_lost_the_column_it_was_known_by_is_refused_until_someone_says_whose_it_is():
    project, first = Project(), "sku;Preis;Netto;Lager\nA;2;1;L\n"
    project.confirm(first)
    project.confirm("sku;Preis;Netto;Regal\nB;9;7;R\n", price={"source": "Netto"})
    later = "sku;Preis;Netto\nB;9;7\n"
    assert '"Regal"' in project.refuses(later)
    line = lines(project.suggest(later))["price"]
    assert (line["source"], line["candidates"]) == (None, ["Preis", "Netto"])
    assert rows(project.confirm(later, price={"source": "Netto"}))[1] == ["B", "7"]
    assert rows(project.run(first))[1] == ["A", "2"]


class NamedFiles(Project):
    name = ""

    def _layout(self, content):
        return super()._layout(content) | {"name": self.name}


@pytest.mark.parametrize(("first", "second"), [("", ";Regal"), (";Regal", "")])
def test_the_name_gives_away_a_file_that_has_become_like_another_suppliers(first, second, tmp_path):
    def content(extra):
        return f"sku;Preis;Netto{extra}\nA;9;7{extra}\n"

    def price(name, extra):
        (tmp_path / name).write_text(content(extra))
        return rows(run([InputFile(tmp_path / name, name)], Plan.parse({"steps": project.steps})))[1][1]

    project = NamedFiles()
    project.name = "Meier 2027-01.csv"
    project.confirm(content(first))
    project.name = "Dupont Jan 2027.csv"
    project.confirm(content(second), price={"source": "Netto"})
    assert (price("Meier 2027-02.csv", first), price("Dupont Feb 2027.csv", second)) == ("9", "7")
    with pytest.raises(Refusal, match="named like"):
        price("Meier 2027-02.csv" if first else "Dupont Feb 2027 (1).csv", "")


def test_a_row_that_is_tried_alone_may_lack_what_its_file_lacked():
    conventions = convert(WITHOUT_COLOUR, **BY_HAND).report.conventions
    alone = convert("@id,Sonderpreis\n1,2\n", steps=BY_HAND["steps"], corrections={"conventions": conventions})
    assert records(alone) == [{"nr": "1", "cost": "2", "shade": ""}]
