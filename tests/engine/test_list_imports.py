"""Transformer Configurations, run as plans."""

from types import SimpleNamespace

import pytest

from tests.engine.helpers import convert, notices, records, refusal, rejected, rows
from transformations import InputFile, Limits, Plan, Refusal, run
from transformations.masterdata import options
from transformations.readers import scripts
from transformations.suggest.probe import probe


def articles(**config):
    return {"list_import": {"list_type": "articles", "config": config}}


def with_functions(content, *functions):
    return convert(content, **articles(apply_common_functions=list(functions)))


def deliver(folder, config, **files):
    for name, content in files.items():
        (folder / f"{name}.csv").write_text(content)
    return run([InputFile(folder / f"{name}.csv") for name in files], Plan.parse(articles(**config)))


def test_stages_run_in_order_and_columns_come_out_in_the_schemas():
    config = articles(
        query="Status != 'alt'",
        columns={
            "order_units": "Einheit",
            "partition_id": "'main'",
            "description": "{Text} {Farbe}",
            "article_id1": "Nr",
            "variants": "PASS",
            "gross_price": "",
        },
        replace_nan={"order_units": "STK", "sales_units": "STK"},
        apply_common_functions=[{"remove_leading_zeros": "article_id1"}, {"remove_duplicated_rows": ["article_id1"]}],
    )
    result = convert(
        "Liste 2027\nNr;Text;Farbe;Einheit;Status\n042;Schraube;;;neu\n42;Doppelt;;M;neu\n7;Alt;;M;alt\n", **config
    )
    assert rows(result) == [
        ["article_id1", "description", "partition_id", "order_units", "sales_units"],
        ["42", "Schraube", "main", "STK", "STK"],
    ]
    assert result.report.rows.filtered == 2
    assert notices(result)["duplicates_differed"].places == ['row 4: "42"']


@pytest.mark.parametrize(
    ("function", "given", "expected"),
    [
        ({"strip": ["description"]}, [" a "], ["a"]),
        (
            {"remove_leading_zeros": "description"},
            ["000", "00A1", "0.5", "00,5", "10", "", "0-1"],
            ["0", "A1", "0.5", "0,5", "10", "", "0-1"],
        ),
        (
            {"filter_by_length": {"column": "description", "min": 2, "max": 3}},
            ["é", "éé", "ééé", "éééé"],
            ["éé", "ééé"],
        ),
        ({"detect_chars": {"column": "description", "pattern": "[#?]"}}, ["a#", "b"], ["b"]),
        ({"detect_chars": {"column": "description", "pattern": "[#?]", "keep": True}}, ["a#", "b"], ["a#"]),
        ({"add_incremental_id": "description"}, ["a", "b"], ["1", "2"]),
        ({"remove_duplicated_rows": True}, ["a", "b", "a"], ["a", "b"]),
        ({"query": "description > 2"}, ["2,5", "1", "x"], ["2,5"]),
    ],
)
def test_functions(function, given, expected):
    result = with_functions("article_id1;description\n" + "".join(f"1;{value}\n" for value in given), function)
    assert [record["description"] for record in records(result)] == expected


def test_order_units():
    content = "article_id1;order_units;sales_units\n1;;STK\n2;['KAR', 'PAL'];STK|KAR\n3;;\n"
    functions = [
        {"set_default_order_unit_to_sales_unit": True},
        {"set_default_order_unit": "M"},
        {"ensure_sales_unit_in_order_unit": True},
    ]
    result = with_functions(content, *functions, {"drop_column": ["sales_units", "article_id1"]})
    assert rows(result) == [["order_units"], ["STK"], ["KAR|PAL|STK"], ["M"]]


def test_no_order_unit_is_lost_or_split():
    content = "order_units;sales_units\nmg|Mg;STK\n['0,5 L', 'KAR'];KAR\n"
    result = with_functions(content, {"ensure_sales_unit_in_order_unit": True})
    assert [record["order_units"] for record in records(result)] == ["mg|Mg|STK", "0,5 L|KAR"]


def test_a_table_left_without_columns_is_refused():
    functions = [{"drop_column": "article_id1"}, {"remove_duplicated_rows": True}]
    assert "no columns" in refusal("article_id1\n1\n", **articles(apply_common_functions=functions))


def test_a_default_given_as_a_number_is_not_read_by_the_files_decimal_comma():
    double = {"eval_expression": {"column": "gross_price", "expression": "gross_price * 2"}}
    config = articles(replace_nan={"gross_price": 1.125}, apply_common_functions=[double])
    assert rows(convert("article_id1;gross_price\n1;2,5\n2;\n", **config))[1:] == [["1", "5"], ["2", "2.25"]]


def test_arithmetic_on_text_rejects_the_row():
    gross = {"eval_expression": {"column": "gross_price", "expression": "gross_price * 1.19"}}
    result = with_functions("article_id1;gross_price\n1;9,5\n2;auf Anfrage\n3;\n", gross)
    assert [record["gross_price"] for record in records(result)] == ["11.305", ""]
    assert '"auf Anfrage"' in rejected(result)[3]


def test_refusals_name_their_cause():
    wrong_delimiter = articles(file_reader_kwargs={"delimiter": ","}, columns={"article_id1": "Nr"})
    assert 'Unexpected delimiter: the configuration says ",", but the file uses ";"' in refusal(
        "Nr;Preis\n1;2,5\n", **wrong_delimiter
    )
    assert '"Farbe"' in refusal("article_id1,Farbe\n1,rot\n", **articles())
    assert '"Nummer"' in refusal("Nr,Text\n1,a\n", **articles(columns={"article_id1": "Nummer"}))


def test_files_are_joined_in_the_order_of_their_patterns(tmp_path):
    config = {"file_name_patterns": ["text*.csv", "prices.csv"], "merge": {"how": "left", "on": ["article_id1"]}}
    prices, texts = "article_id1;gross_price\n2;0.5\n9;1\n", "article_id1,description\n1,a\n2,b\n"
    result = deliver(tmp_path, config, prices=prices, texts=texts)
    assert rows(result)[1:] == [["1", "a", ""], ["2", "b", "0.5"]]
    assert "prices.csv" in notices(result)["join_left_out"].places[0]
    with pytest.raises(Refusal, match="together"):
        deliver(tmp_path, config, texts=texts)


def test_an_import_script_gets_each_file_as_a_dataframe(tmp_path, monkeypatch):
    def merge(frames):
        merged = frames[0].merge(frames[1], on="Nr")
        return merged.assign(gross_price=merged.Cent.astype(int) / 100).rename(columns={"Nr": "article_id1"})[
            ["article_id1", "gross_price"]
        ]

    for module in (options, scripts):
        monkeypatch.setattr(module, "installed_scripts", lambda: {"merge": SimpleNamespace(load=lambda: merge)})
    result = deliver(tmp_path, {"script": "merge"}, a="Nr,Text\n007,a\n", b="Nr,Cent\n007,1999\n")
    assert rows(result) == [["article_id1", "gross_price"], ["007", "19.99"]]


@pytest.mark.parametrize(
    ("content", "reader"),
    [
        ("Nr;Größe\n1;groß\n".encode("cp1252"), {"delimiter": ";", "encoding": "cp1252"}),
        ("Nr\tGröße\n1\tgroß\n".encode("utf-16"), {"delimiter": "\t", "encoding": "utf-16"}),
        (
            "'Nr'|'Größe'\n1|'it\\'s'\n".encode(),
            {"delimiter": "|", "encoding": "utf-8", "quotechar": "'", "escapechar": "\\"},
        ),
    ],
)
def test_a_probe_suggests_reader_parameters_despite_wrong_ones(tmp_path, content, reader):
    (tmp_path / "delivery").write_bytes(content)
    config = options.parse_transformer("articles", {"file_reader_kwargs": {"delimiter": ","}})
    found = probe(InputFile(tmp_path / "delivery"), config, Limits(), tmp_path)
    assert (found["reader"], found["columns"], found["samples"]["Nr"]) == (reader, ["Nr", "Größe"], ["1"])


def test_a_probe_reads_the_first_rows_but_judges_the_encoding_by_all(tmp_path):
    (tmp_path / "delivery").write_bytes(b"Nr;Name\n" + b"1;Hex bolt, zinc plated\n" * 100_000 + b"2;gro\xdf\n")
    found = probe(InputFile(tmp_path / "delivery"), options.parse_transformer("articles", {}), Limits(), tmp_path, len)
    assert (found["reader"]["encoding"], found["columns"]) == ("cp1252", ["Nr", "Name"])
    assert 0 < found["suggestions"] < 100_000
