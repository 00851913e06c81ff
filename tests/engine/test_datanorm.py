"""DATANORM 4 and 5, alone and as a set."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded
from tests.engine.helpers import convert, notices, records, refusal, rejected
from tests.engine.trade_files import article, datanorm
from transformations import InputFile, Plan, Refusal, run
from transformations.limits import Limits
from transformations.options.checked_answers import answer_to
from transformations.suggest.formats.choices import Choices
from transformations.suggest.formats.look import look_at

WHOLE = [
    article("01", "8950", title="Kabel weiß", unit="2", group="R1", main="10", text="T1"),
    "B;N;01;NYM; ; ;0;0;0;4006381333931; ;5;0;0; ; ;",
    "T;N;T1;;1;;Eins;2;;Zwei;",
    "T;N;T1;;3;;Drei;;;;",
    "D;N;01;1;F;;3x1,5;;;;;",
    article("02", "0"),
    "P;A;02;1;300;1;2500;;;;;02;2;200;;;;;;;",
    "R;;R1;1;4000;Kabel;;",
    "S;;10;Elektro;;;",
    "S;;10;;5;Leitungen;",
]


def cells(result, *names):
    return [tuple(record[name] for name in names) for record in records(result)]


def test_an_article_gathers_all_its_records():
    result = convert(datanorm(*WHOLE))
    texts = ("Kabel weiß", "Eins\nZwei\nDrei\n3x1,5", "4006381333931", "Elektro > Leitungen")
    assert cells(result, "title", "description", "gtin", "category")[0] == texts
    assert cells(result, "price", "price_type", "list_price", "net_price", "discount_percent", "currency") == [
        ("0.895", "net_list", "0.895", "0.537", "40", "EUR"),
        ("2", "net_customer", "3", "2", "25", "EUR"),
    ]
    assert not result.report.notices


def test_version_5():
    first = "A;N;7;Ventil;DN 20;PCE;1;25;1000;G;1;2;;;;;;;4006381333931;;;;4;T7;"
    lines = ["T;N;T7;1;01;Lang;", "T;N;T8;1;01;Block;", "D;N;7;01;T;;T8;", "B;L;8;;;", "R;G;2;0.85;Ventile;"]
    result = convert(datanorm(first, first.replace(";7;", ";9;"), "P;9;2;10;12,50;;", *lines, "E;10;", version=5))
    assert cells(result, "sku", "mode", "price", "net_price", "description", "gtin") == [
        ("7", "new", "0.4", "0.34", "Lang\nBlock", "4006381333931"),
        ("9", "new", "1.25", "1.25", "Lang", "4006381333931"),
        ("8", "delete", "", "", "", ""),
    ]


def test_a_set_is_told_by_content_and_rows_name_their_file(tmp_path):
    contents = {"z": datanorm(*WHOLE[:6]), "a": datanorm(*WHOLE[6:8]), "m": datanorm(*WHOLE[8:], article("03", "x"))}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    result = run([InputFile(tmp_path / name) for name in contents], Plan.parse({}))
    assert records(result) == records(convert(datanorm(*WHOLE)))
    assert (result.rejected["_sheet"].to_pylist(), list(rejected(result))) == (["m"], [4])


def test_discount_groups_alone_are_a_table():
    result = convert(datanorm("R;;R1;1;4050;Kabel;;", "R;;R2;2;900;Rohre;;", "R;;R3;3;500;Draht;;"))
    assert cells(result, "discount_group", "discount_percent") == [("R1", "40.5"), ("R2", "10"), ("R3", "-5")]


def test_a_price_for_no_article_is_left_out():
    result = convert(datanorm(article("1"), "P;A;2;1;300;;;;;;;"))
    assert (cells(result, "sku"), list(notices(result))) == ([("1",)], ["price_without_article"])


@pytest.mark.parametrize(
    ("content", "column", "values"),
    [
        (datanorm(article("1"), "P;A;1;1;300;;;;;;;1;1;100;;;;;;;1;1;200;;;;;;;"), "price", ["1", "3", "2"]),
        (datanorm("P;A;1;1;300;;;;;;;"), "price", ["3", "0.3", "0.03", "0.003"]),
        (datanorm("C;;TERMIN-1;01082999;", article("1")), "price", ["10", ""]),
        (datanorm("P;1;4;1;300;;", version=5), "price", ["3", ""]),
        (datanorm(article("1", title="Tür"), encoding="cp1252"), "title", ["Tür", "T³r"]),
    ],
)
def test_each_answer_settles_its_doubt(content, column, values):
    with pytest.raises(Refusal) as caught:
        convert(content)
    (question,) = caught.value.questions
    answered = [convert(content, answers=[answer_to(question.id, each.value)]) for each in question.answers]
    assert [records(result)[0][column] for result in answered] == values


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (datanorm(article("1"), "rest of a text"), "line 3"),
        (datanorm(article("1"), "A;N;2;00;Rohr"), "line 3"),
        (datanorm(article("1", "12345"))[:-9], "line 2"),
        (datanorm(article("1", flag="Q")), "line 2"),
        (datanorm(article("1"), "T;N;T1;;x;;Eins;;;;"), "line 3"),
        (datanorm("B;L;8;;;", "E;9;", version=5), "fewer records"),
        (datanorm(article("1")).replace(b"04EUR", b"03"), "DATANORM 3"),
        (datanorm(), "no articles"),
    ],
)
def test_damage_is_refused_by_its_place(content, says):
    assert says in refusal(content)


def test_tiers_and_copper_are_asked_about():
    content = datanorm(article("1"), article("2"), "Z;N;2;01;1;;", article("3"), "B;N;3;;;;2;150;4300;;;;0;0;;;")
    assert cells(convert(content), "sku") == [("1",)]
    assert cells(convert(content, answers=[answer_to("surcharges", "base_price")]), "price") == [("10",)] * 3
    result = convert(content, answers=[answer_to("surcharges", "reject")])
    assert (sorted(rejected(result)), result.report.questions) == ([3, 5], [])


def test_a_text_that_changes_without_the_rest_is_rejected():
    changes = [article("1", flag="A"), "T;A;T9;;1;;Neu;;;;", "T;A;T9;;3;;Mehr;;;;", "D;A;2;1;F;;3x1,5;;;;;"]
    result = convert(datanorm(*changes))
    assert (cells(result, "sku"), sorted(rejected(result))) == ([("1",)], [3, 5])


def test_a_semicolon_in_a_text_never_shifts_a_price():
    result = convert(datanorm(article("1"), article("2", title="Rohr; lang"), article("3", flag="X")))
    assert (cells(result, "sku"), sorted(rejected(result))) == ([("1",)], [3, 4])


@seeded(40)
@given(st.permutations(WHOLE), st.integers(130, len(datanorm(*WHOLE))))
def test_order_changes_nothing_and_a_cut_never_shortens_a_value(lines, length):
    assert sorted(map(str, records(convert(datanorm(*lines))))) == sorted(map(str, records(convert(datanorm(*WHOLE)))))
    with suppress(Refusal):
        found = set(cells(convert(datanorm(*lines)[:length]), "list_price", "gtin"))
        assert found <= {(price, gtin) for price in ("0.895", "3", "") for gtin in ("4006381333931", "")}


def test_the_wizard_keeps_an_answer_for_its_sender_alone(tmp_path):
    (tmp_path / "prices").write_bytes(datanorm("P;A;1;1;300;;;;;;;"))
    look = look_at(InputFile(tmp_path / "prices"), Choices(answers=[answer_to("price_quantity", 100)]), Limits())
    assert (look.params["sender"], look.params["price_quantity"]) == ("Volta", 100)


def test_a_list_that_numbers_its_rows_takes_no_update():
    config = {"apply_common_functions": [{"add_incremental_id": "id"}]}
    assert "no key" in refusal(datanorm("A;L;1;"), list_import={"list_type": "custom", "config": config, "key": ["id"]})
