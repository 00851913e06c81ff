"""Fixed widths, backslash escapes, and UTF-16 without a mark."""

import random

import pytest

from tests.engine.helpers import convert, refusal, rejected, rows
from transformations import Refusal

FIXED = """Art no  Description           Price
0001    Käse "alt", mild       1,50
0002    Hex bolt M8         1012,00
0003    Nut                    0,10
"""
TABLE = [
    ["Art no", "Description", "Price"],
    ["0001", 'Käse "alt", mild', "1,50"],
    ["0002", "Hex bolt M8", "1012,00"],
    ["0003", "Nut", "0,10"],
]


def proposal(text):
    with pytest.raises(Refusal) as asked:
        convert(text)
    (question,) = asked.value.questions
    return {question.option: question.answers[0].value}


@pytest.mark.parametrize("text", [FIXED, "Price list\n\n" + FIXED, FIXED.replace("\n", "\r\n").encode("cp1252")])
def test_fixed_widths_are_proposed_and_not_guessed(text):
    assert proposal(text) == {"column_starts": [1, 9, 29]}
    assert rows(convert(text, proposal(text))) == TABLE


def test_one_column_of_words_raises_no_question():
    assert len(rows(convert("name\nHex bolt\nBig  nut\nOld saw\n"))) == 4


def test_columns_that_touch_need_no_header():
    result = convert("0001Bolt  0150\n0002Washer0010\n", {"column_starts": [1, 5, 11], "has_header": False})
    assert rows(result)[1:] == [["0001", "Bolt", "0150"], ["0002", "Washer", "0010"]]


def test_a_line_that_has_slipped_is_a_question():
    result = convert(FIXED + "000000004 Saw                  2,00\n", {"column_starts": [1, 9, 29]})
    assert (rows(result), list(rejected(result))) == (TABLE, [5])
    assert [question.option for question in result.report.questions] == ["crossing_values"]


def test_such_a_format_takes_no_separated_file():
    params = {"column_starts": [1, 3], "has_header": False}
    assert "fixed widths" in refusal("1001;Bolt\n1002;Nut\n", params, must_fit=True)


def test_proposed_widths_give_back_any_table_and_a_cut_loses_only_the_last_line():
    chance = random.Random(1)
    words = ["Bolt", "Nut", "hex", "M8", "Größe", "galvanized"]
    for _ in range(60):
        body = [
            [
                f"A{n}",
                " ".join(chance.choices(words, k=chance.randint(1, 3))),
                f"{chance.randrange(10 ** chance.randint(1, 4))}.50",
            ]
            for n in chance.sample(range(9999), chance.randint(5, 60))
        ]
        order = chance.sample(range(3), 3)
        table = [[line[n] for n in order] for line in [["sku", "name", "price"], *body]]
        shapes = [["{:<5}", "{:<32}", "{:>7}"][n] for n in order]
        text = "".join("  ".join(shapes).format(*line).rstrip() + "\n" for line in table)
        params = proposal(text)
        assert rows(convert(text, params)) == table, text
        cut = text[: chance.randrange(len(text) * 3 // 4, len(text))]
        whole = cut.count("\n")
        assert rows(convert(cut, params))[:whole] == table[:whole]


def test_a_line_that_ends_before_its_last_column_without_a_line_end_is_cut_off():
    result = convert(FIXED + "0004    Sa", {"column_starts": [1, 9, 29]})
    assert (rows(result), list(rejected(result))) == (TABLE, [5])


def test_backslashes_are_asked_about_and_paths_keep_theirs():
    text = 'a,b\n1,"Pipe 12\\" long"\n2,C:\\img\\a.jpg\n3,x\\,y\\\\\n'
    (question,) = convert(text).report.questions
    assert (question.option, question.answers[0].shows) == ("escapechar", ['1 | Pipe 12" long'])
    assert [row[1] for row in rows(convert(text, {"escapechar": "\\"}))[1:]] == [
        'Pipe 12" long',
        "C:\\img\\a.jpg",
        "x,y\\",
    ]
    assert not convert(text, {"escapechar": '"'}).report.questions
    assert not convert('a,b\n1,"C:\\img\\"\n').report.questions


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["a\tb\n1\tŁ\n", '[{"a": 1, "b": "Ł"}]'])
def test_utf_16_without_a_mark(text, encoding):
    assert rows(convert(text.encode(encoding))) == [["a", "b"], ["1", "Ł"]]
