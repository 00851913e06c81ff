"""What a delivery does to a list: its key, its gaps, its own steps and its answers."""

import pytest

from tests.engine.helpers import convert, notices, refusal, rejected, rows, workbook
from transformations import ConfigError, InputFile, Plan, Refusal, run
from transformations.masterdata.keeping import with_list_answer
from transformations.options.answers import GivenAnswer
from transformations.review.remember import remember
from transformations.review.trial import try_row
from transformations.table.pages import read_page
from transformations.versions.merge import build_version

LIVE = "article_id1,description,gross_price,order_units,sales_units\n1,Bolt,5,KAR,STK\n2,Nut,6,PAL,STK\n"
PRICE = {"type": "normalization", "fields": [{"name": "gross_price", "type": "number"}]}


def imported(mode="upsert", list_type="articles", key=(), **config):
    return {"list_import": {"list_type": list_type, "config": config, "mode": mode, "key": list(key)}}


def publish(folder, live, content, plan):
    given = plan["list_import"]
    first = imported("replace", given["list_type"], given["key"])
    for name, result in (("old", convert(live, **first)), ("new", convert(content, **plan))):
        (folder / name).mkdir()
        result.save(folder / name)
    new, old = folder / "new/output.parquet", folder / "old/output.parquet"
    changes = build_version(new, old, given["key"], given["mode"], given["list_type"], folder)
    return [",".join(row) for row in read_page(folder / "version.parquet", 0, 99).rows], changes


@pytest.mark.parametrize(
    ("config", "unit"),
    [
        ({"replace_nan": {"order_units": "M"}}, "M"),
        ({"apply_common_functions": [{"set_default_order_unit": "M"}, {"strip": "order_units"}]}, "M"),
        ({"apply_common_functions": [{"set_default_order_unit_to_sales_unit": True}]}, "STK"),
        ({"apply_common_functions": [{"ensure_sales_unit_in_order_unit": True}]}, "STK"),
    ],
)
def test_a_default_for_a_column_that_an_upsert_lacks_is_for_new_records_alone(tmp_path, config, unit):
    plan = imported(**config) | {"steps": [PRICE]}
    records, _ = publish(tmp_path, LIVE, "article_id1,gross_price,sales_units\n1,7,STK\n3,8,STK\n", plan)
    assert records == ["1,Bolt,7,KAR,STK", "2,Nut,6,PAL,STK", f"3,,8,{unit},STK"]


def test_what_is_computed_from_a_column_that_the_file_lacks_leaves_live_values_alone(tmp_path):
    fields = [
        {"name": "article_id1"},
        {"name": "net"},
        *({"name": name, "required": False} for name in ("text", "old")),
    ]
    computed = {"description": "article_id1 + ': ' + text", "gross_price": "coalesce(old, net) * 2"}
    steps = [
        {"type": "mapping", "fields": fields},
        {"type": "compute", "fields": [{"name": name, "expression": text} for name, text in computed.items()]},
    ]
    records, _ = publish(tmp_path, LIVE, "article_id1,net\n1,7\n", imported() | {"steps": steps})
    assert records[0] == "1,Bolt,14,KAR,STK"


def test_an_xml_path_that_no_record_has_leaves_live_values_alone(tmp_path):
    paths = [{"name": name, "path": [name]} for name in ("id", "title", "price")]
    columns = {"article_id1": "id", "description": "{title}", "gross_price": "price"}
    plan = imported(input_format={"sources": [{"root_paths": [["item"]], "columns": paths}]}, columns=columns)
    records, _ = publish(tmp_path, LIVE, "<items><item><id>1</id><price>7</price></item></items>", plan)
    assert records[0] == "1,Bolt,7,KAR,STK"


UNCLEAR = (
    "article_id1,gross_price,order_units,partition_id\n1,5,STK,\n1,6,STK,main\n,7,STK,\n2,1,STK,\n2,9,KAR,\n2,1,STK,\n"
)


def test_an_upsert_rejects_rows_that_name_no_single_record():
    result = convert(UNCLEAR, **imported())
    assert [row[2:] for row in rows(result)[1:]] == [["1", "STK"], ["9", "KAR"]]
    assert rejected(result) == {
        2: 'Column "article_id1": "1" is also the key of row 3, with other values.',
        3: 'Column "article_id1": "1" is also the key of row 2, with other values.',
        4: 'Column "article_id1": the key is empty, so the row names no record.',
    }
    fixes = {"dropped": [0], "edits": [{"rows": [2], "step": -1, "column": "article_id1", "value": "3"}]}
    assert [row[0] for row in rows(convert(UNCLEAR, **imported(), corrections=fixes))[1:]] == ["1", "3", "2", "2"]
    assert try_row(result.rejected_as_read.take(result.rejected_as_read.ids[:1]), result.plan).compares_rows
    assert 'lacks "article_id1"' in refusal("Nr,EK\n1,2\n", **imported(columns={"gross_price": "EK"}))


def test_a_replacing_delivery_keeps_and_names_such_rows():
    found = notices(result := convert(UNCLEAR, **imported("replace")))
    assert (result.report.rows.output, found["empty_key"].places, found["shared_key"].count) == (6, ["row 4"], 2)
    assert "key_not_mapped" in notices(convert("Nr,EK\n1,2\n", **imported("replace", columns={"gross_price": "EK"})))


UNITS = "article_id1,description,gross_price,order_units\n1,Bolt,1,STK\n1,Bolt box,90,KAR\n"


def test_an_upsert_pairs_an_articles_rows_by_their_unit(tmp_path):
    records, _ = publish(tmp_path, UNITS, "article_id1,gross_price,order_units\n1,95,KAR\n1,2,STK\n", imported())
    assert records == ["1,Bolt,2,STK", "1,Bolt box,95,KAR"]


@pytest.mark.parametrize(("name", "unclear"), [("article_status", 0), ("gross_price", 1)])
def test_a_row_without_a_unit_removes_no_units_row(tmp_path, name, unclear):
    records, changes = publish(tmp_path, UNITS, f"article_id1,{name}\n1,2\n", imported())
    assert (len(records), changes.changed, changes.unclear_rows) == (2, 2, unclear)


def test_a_replacing_delivery_tells_the_columns_that_it_loses(tmp_path):
    _, changes = publish(
        tmp_path, LIVE, "article_id1,description,gross_price,sales_units\n1,,5,STK\n", imported("replace")
    )
    assert changes.lost_columns == ["description", "order_units"]


@pytest.mark.parametrize(
    ("mode", "key", "expected"),
    [("upsert", ["Code"], ["R1,40,a", "R2,15,b"]), ("replace", ["Code"], ["R2,15"]), ("replace", [], ["R2,15"])],
)
def test_a_custom_list_has_any_columns_and_its_own_key(tmp_path, mode, key, expected):
    live = "Code,percent,note\nR1,40,a\nR2,10,b\n"
    assert publish(tmp_path, live, "code,PERCENT\nR2,15\n", imported(mode, "custom", key))[0] == expected


def test_a_key_is_checked():
    for wrong in (imported(list_type="custom"), imported(key=["sku"])):
        with pytest.raises(ConfigError, match=r"list_import\.key"):
            Plan.parse(wrong)


def test_steps_follow_the_configuration_and_take_remembered_fixes():
    content = "Nr,EK\n1,2\n2,two\n"
    plan = imported(query="Nr != ''", columns={"gross_price": "EK", "article_id1": "Nr"})
    first = convert(content, **plan, steps=[PRICE])
    names = [stage.name for stage in first.report.stages]
    assert names == ["Reading", "Query", "Column mappings", "Step 1: normalization", "Columns and key"]
    fixed = Plan.parse(
        plan | {"steps": [PRICE], "corrections": {"edits": [{"rows": [1], "step": -1, "column": "EK", "value": "2"}]}}
    )
    kept = remember(first.rejected_as_read, fixed, [PRICE], "two")
    assert (kept.position, rows(convert(content, **plan, steps=[kept.step]))[2]) == (0, ["2", "2"])


def deliver(folder, plan, **files):
    for name, content in files.items():
        (folder / f"{name}.csv").write_text(content)
    return run([InputFile(folder / f"{name}.csv") for name in files], Plan.parse(plan))


def test_a_missing_file_and_a_files_missing_column_are_asked_about(tmp_path):
    config = {"file_name_patterns": ["a.csv", "b.csv", "c.csv"], "columns": {"article_id1": "Nr", "gross_price": "EK"}}
    files = {"a": "Nr,EK,Note\n1,5,x\n", "b": "Nr,Preis\n2,6\n"}
    for option in ("missing_file", "missing_column"):
        with pytest.raises(Refusal) as refused:
            deliver(tmp_path, imported("replace", **config), **files)
        assert [question.option for question in refused.value.questions] == [option]
        with pytest.raises(Refusal, match="refuses such"):
            deliver(
                tmp_path, imported("replace", **config) | {"answers": [{"option": option, "value": "refuse"}]}, **files
            )
        config = with_list_answer(config, GivenAnswer(option=option, value="accept"))
    found = notices(deliver(tmp_path, imported("replace", **config), **files))
    assert found["column_missing_in_file"].message == 'File "b.csv" lacks "EK", so its rows are empty there.'
    assert deliver(tmp_path, imported(**{**config, "merge": {}}), a=files["a"]).report.rows.output == 1


@pytest.mark.parametrize(
    ("content", "config"),
    [
        ("article_id1;gross_price\nA;1.299\nB;5\n", {}),
        ("article_id1;gross_price\nA;1.299\nB;5\n", {"input_format": {"separator": ";"}}),
        (workbook(S=[["article_id1", "gross_price"], ["A", "1.299"], ["B", "5"]]), {}),
        ('{"data": [{"article_id1": "A", "gross_price": "1.299"}, {"article_id1": "B", "gross_price": 5}]}', {}),
    ],
    ids=["csv", "format", "workbook", "json"],
)
def test_an_answer_holds_for_one_run_or_is_kept(content, config):
    (question,) = convert(content, **imported(**config), steps=[PRICE]).report.questions
    answer = {"option": question.option, "value": ",", "part": question.part}
    for plan in (
        imported(**config) | {"answers": [answer]},
        imported(**with_list_answer(config, GivenAnswer(**answer))),
    ):
        result = convert(content, **plan, steps=[PRICE])
        assert (rows(result)[1], result.report.questions, result.report.notices) == (["A", "1299"], [], [])


@pytest.mark.parametrize(
    ("option", "value", "said"),
    [("decimal_seperator", ",", "Did you mean"), ("has_header", "no", "true or false"), ("encoding", "x", "encoding")],
)
def test_an_answer_must_suit_its_option(option, value, said):
    with pytest.raises(ConfigError, match=said):
        Plan.parse({"answers": [{"option": option, "value": value}]})
